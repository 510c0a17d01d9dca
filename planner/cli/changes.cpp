#include "cli/changes.h"

#include "git/history/diff.h"
#include "git/history/merge_base.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

FoundBases unknown_base(std::string message, std::string hint) {
  return {{}, Problem{std::move(message), std::move(hint)}};
}

void add_links(const Workspace& workspace, const Map& map, const git::Commit& head, FoundChange& change) {
  const git::Symlinks links = workspace.symlinks(map, head);
  links.add_changed(change.paths);
  if (links.unreadable().empty()) return;
  std::vector<std::string> paths;
  for (const git::Symlinks::Unreadable& link : links.unreadable()) {
    paths.push_back(in_quotes(link.path));
    change.lack.objects.push_back(link.blob);
  }
  change.warnings.push_back({concat("this partial clone lacks the text of ", counted(paths.size(), "symlink"),
                                    ", counted as changed: ", join_some(paths, 3)),
                             "check them out, or clone without a filter"});
}

}  // namespace

FoundBases find_bases(const Workspace& workspace, const Base& base, const git::Commit& head, Lack& lack) {
  const git::Repository& repository = workspace.repository();
  const std::optional<ObjectId> id = git::parse_object_id(base.revision);
  if (base.revision.empty() || id == ObjectId()) {
    return unknown_base(id ? "the base is all zeros, as on a branch's first push" : "the base is empty",
                        "pass a branch to compare with, such as --base origin/main");
  }
  if (id && !repository.resolve(base.revision)) {
    lack.objects.push_back(*id);
    return unknown_base(concat("the base ", base.revision, " is not in this clone"),
                        concat("fetch it: git fetch origin ", base.revision));
  }
  git::Commit tip = workspace.commit(base.revision, "the base");
  if (!base.from_merge_base) return {{std::move(tip)}};
  const git::MergeBases bases = git::find_merge_bases(repository, tip.id, head.id);
  if (bases.cut_off) {
    lack.history = true;
    return unknown_base(concat("this clone is too shallow to prove the merge base with ", in_quotes(base.revision)),
                        "fetch more history: git fetch --deepen=100, or git fetch --unshallow");
  }
  if (bases.commits.empty()) {
    return unknown_base(concat("the head has no history in common with ", in_quotes(base.revision)),
                        "use --since to compare the two directly");
  }
  FoundBases found;
  for (const ObjectId& commit : bases.commits) found.commits.push_back(repository.commit(commit));
  return found;
}

FoundChange find_change(const Workspace& workspace, const Map& map, const Base& base, const git::Commit& head) {
  FoundChange change;
  FoundBases bases = find_bases(workspace, base, head, change.lack);
  change.unknown = std::move(bases.unknown);
  if (change.unknown) return change;
  change.base = bases.commits.front().id.hex();
  try {
    for (const git::Commit& commit : bases.commits) {
      ChangedPaths paths = git::diff_trees(workspace.repository(), commit.tree, head.tree);
      change.paths.insert(change.paths.end(), std::make_move_iterator(paths.begin()),
                          std::make_move_iterator(paths.end()));
    }
    if (bases.commits.size() > 1) git::sort_and_unite(change.paths);
    if (!change.paths.empty()) add_links(workspace, map, head, change);
  } catch (const git::NotFetched& absent) {
    change.paths.clear();
    change.unknown = absent.problems().front();
    change.lack.objects.push_back(absent.id());
  }
  return change;
}

}  // namespace ciplan::cli
