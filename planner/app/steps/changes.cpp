#include "app/steps/changes.h"

#include "app/steps/discovery.h"
#include "git/history/diff.h"
#include "git/history/merge_base.h"
#include "git/worktree/work_tree.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

Change unknown_base(std::string message, std::string hint, FetchList to_fetch = {}) {
  return {.unknown = Problem{std::move(message), std::move(hint)}, .to_fetch = std::move(to_fetch)};
}

void add_links(const git::Symlinks& links, Change& change) {
  links.add_changed(change.paths);
  if (links.unreadable().empty()) return;
  change.to_fetch.add_targets(links);
  std::vector<std::string> paths;
  paths.reserve(links.unreadable().size());
  for (const git::Symlinks::Unreadable& link : links.unreadable()) paths.push_back(in_quotes(link.path));
  change.warnings.push_back({concat("this partial clone lacks the text of ", counted(paths.size(), "symlink"),
                                    ", counted as changed: ", join_some(paths, 3)),
                             "check them out, or clone without a filter"});
}

}  // namespace

void FetchList::add(const FetchList& more) {
  branches.insert(more.branches.begin(), more.branches.end());
  commits.insert(more.commits.begin(), more.commits.end());
  histories.insert(more.histories.begin(), more.histories.end());
  objects.insert(more.objects.begin(), more.objects.end());
  tags = tags || more.tags;
}

void FetchList::add_absent(const git::NotFetched& absent) {
  objects.insert(absent.id());
  if (const auto* files = dynamic_cast<const FilesNotFetched*>(&absent))
    objects.insert(files->ids().begin(), files->ids().end());
}

void FetchList::add_targets(const git::Symlinks& links) {
  for (const git::Symlinks::Unreadable& link : links.unreadable()) objects.insert(link.blob);
}

bool FetchList::empty() const {
  return branches.empty() && commits.empty() && histories.empty() && objects.empty() && !tags && pull_request.empty();
}

Change find_bases(const Checkout& checkout, const Base& base, const git::Commit& head) {
  const git::Repository& repository = checkout.repository();
  const std::optional<ObjectId> id = git::parse_object_id(base.revision);
  if (base.revision.empty() || id == ObjectId()) {
    return unknown_base(id ? "the base is all zeros, as on a branch's first push" : "the base is empty",
                        "pass a branch to compare with, such as --base origin/main");
  }
  if (id && !repository.resolve(base.revision)) {
    return unknown_base(concat("the base ", base.revision, " is not in this clone"),
                        concat("fetch it: git fetch origin ", base.revision), {.commits = {*id}});
  }
  git::Commit tip = checkout.commit(base.revision, "the base");
  if (!base.from_merge_base) return {.bases = {std::move(tip)}};
  const git::MergeBases bases = git::find_merge_bases(repository, tip.id, head.id);
  if (bases.cut_off) {
    return unknown_base(concat("this clone is too shallow to prove the merge base with ", in_quotes(base.revision)),
                        "fetch more history: git fetch --deepen=100, or git fetch --unshallow",
                        {.histories = {std::pair(head.id, tip.id)}});
  }
  if (bases.commits.empty()) {
    return unknown_base(concat("the head has no history in common with ", in_quotes(base.revision)),
                        "use --since to compare the two directly");
  }
  Change change;
  for (const ObjectId& commit : bases.commits) change.bases.push_back(repository.commit(commit));
  return change;
}

Change find_change(const Checkout& checkout, const Map& map, const Base& base, const git::Commit& head, HeadFiles files,
                   const Map* of_base) {
  const git::Repository& repository = checkout.repository();
  const bool on_disk = files == HeadFiles::on_disk;
  Change change = find_bases(checkout, base, head);
  try {
    for (const git::Commit& commit : change.bases) {
      ChangedPaths paths =
          on_disk ? git::diff_work_tree(repository, commit.tree) : git::diff_trees(repository, commit.tree, head.tree);
      change.paths.insert(change.paths.end(), std::make_move_iterator(paths.begin()),
                          std::make_move_iterator(paths.end()));
    }
    if (change.bases.size() > 1) git::sort_and_unite(change.paths);
    if (change.paths.empty()) return change;
    add_links(on_disk ? git::Symlinks::find_in_work_tree(repository, map.where_links()) : checkout.symlinks(map, head),
              change);
    if (map.discovered)
      compare_discovery(checkout.trees(), map, *checkout.files(on_disk ? std::nullopt : std::optional(head)), change,
                        of_base);
  } catch (const git::NotFetched& absent) {
    change.paths.clear();
    change.unknown = absent.problems().front();
    change.to_fetch.add_absent(absent);
  }
  return change;
}

}  // namespace ciplan::app
