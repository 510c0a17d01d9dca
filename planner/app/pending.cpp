// Whatever was last released from one commit shares one diff and one walk of the history. Where that is a few
// packages of many, the diff is only of their directories. Each commit in a range is compared with its parents once,
// for all packages.
#include "app/pending.h"

#include <map>

#include "app/steps/inheritance.h"
#include "app/steps/narrow_diff.h"
#include "app/steps/release_checks.h"
#include "app/steps/sources.h"
#include "git/history/diff.h"
#include "git/history/history.h"
#include "git/history/tag_coverage.h"
#include "git/objects/tree.h"
#include "git/worktree/directory_files.h"
#include "map/load/load.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

// The tags that fit some template and lead to a commit.
std::map<std::string, ObjectId> release_tags(const git::Repository& repository, const Map& map) {
  const TagIndex templates(map, {});
  std::map<std::string, ObjectId> tags;
  for (const std::string& tag : repository.references(git::tag_refs)) {
    if (!is_meant_as_release(templates, tag)) continue;
    if (const std::optional<ObjectId> commit = repository.resolve(concat(git::tag_refs, tag)))
      tags.emplace(tag, *commit);
  }
  return tags;
}

// The first of each kind, of all its units.
std::vector<ReleaseCause> causes_of(const ReleaseCauses& causes, const Releasable& releasable) {
  std::map<ReleaseCause::Kind, ReleaseCause> by_kind;
  for (const UnitId unit : releasable.units) {
    if (const auto own = causes.find(unit); own != causes.end()) by_kind.insert(own->second.begin(), own->second.end());
  }
  std::vector<ReleaseCause> listed;
  listed.reserve(by_kind.size());
  for (auto& [kind, cause] : by_kind) listed.push_back(std::move(cause));
  return listed;
}

// The head's links serve only the commits that have a link at that path, or on the way to it.
bool is_at_or_behind_link(const git::Repository& repository, const ObjectId& tree, const ChangedPath& changed) {
  if (is_within(changed.path, changed.through)) return true;
  for (std::string_view path = changed.path;; path = parent_directory(path)) {
    if (const auto entry = git::find_entry(repository, tree, path)) return entry->mode == FileMode::symlink;
  }
}

class PendingSearch {
 public:
  PendingSearch(const Checkout& checkout, const git::Commit& head, PendingResult& found)
      : repository_(checkout.repository()),
        head_(head),
        links_(checkout.symlinks(found.map, head)),
        discovered_(discovered_for(found.map, *checkout.files(head))),
        sources_(found.map, *discovered_),
        inheritance_(repository_, *checkout.files(head), *discovered_),
        history_(repository_, head.id),
        found_(found) {
    if (const std::optional<std::string> why = git::why_tags_may_lack(repository_))
      add_warning({"the last tags are those that are here, and " + *why, "fetch them all: git fetch --tags"});
    if (!links_.unreadable().empty()) {
      add_warning({concat("this partial clone lacks the text of ", counted(links_.unreadable().size(), "symlink"),
                          ", so every commit counts as changing them"),
                   "check them out, or clone without a filter"});
    }
  }

  void run() {
    const std::map<std::string, ObjectId> tags = release_tags(repository_, found_.map);
    std::vector<std::string> names;
    names.reserve(tags.size());
    for (const auto& [name, commit] : tags) names.push_back(name);
    std::map<std::optional<ObjectId>, std::vector<PendingRelease>> by_commit;
    for (Releasable& releasable : find_releasables(found_.map, names)) {
      if (!releasable.misspelt_tag.empty()) {
        add_warning({concat("the tag ", in_quotes(releasable.misspelt_tag),
                            " is not taken as the last release, since the scheme does not allow its version"),
                     "write 'scheme: loose', or list it under 'ignore_tags'"});
      }
      const auto tagged = releasable.last_tag.empty() ? std::nullopt : std::optional(tags.at(releasable.last_tag));
      by_commit[tagged].push_back({std::move(releasable)});
    }
    for (auto& [tagged, group] : by_commit) {
      examine(tagged, group);
      std::ranges::move(group, std::back_inserter(found_.releases));
    }
    std::ranges::sort(found_.releases, {}, [](const PendingRelease& one) { return one.what.units.front(); });
    for (PendingRelease& one : found_.releases) {
      if (one.what.why_no_next) add_warning(*one.what.why_no_next);
      one.has_notes = has_notes(one.what);
    }
    if (inheritance_.warning()) add_warning(*inheritance_.warning());
  }

 private:
  using Kind = ReleaseCause::Kind;
  using UnitsByParent = std::vector<std::vector<UnitId>>;  // Each ascending.

  // Leaves in the group what is waiting.
  void examine(const std::optional<ObjectId>& tagged, std::vector<PendingRelease>& group) {
    for (PendingRelease& one : group) {
      if (!tagged) one.causes.push_back({Kind::unreleased, "", "it was never released"});
      if (one.what.starts_series) one.causes.push_back({Kind::new_series, "", "its series has no tag yet"});
    }
    try {
      const ReleaseCauses causes = tagged ? causes_since(*tagged, group) : ReleaseCauses();
      for (PendingRelease& one : group) std::ranges::move(causes_of(causes, one.what), std::back_inserter(one.causes));
      std::erase_if(group, [](const PendingRelease& one) { return one.causes.empty(); });
      if (!group.empty()) count_commits(tagged, group);
    } catch (const git::NotFetched& absent) {
      warn_of_gap(absent.problems().front().hint);
      for (PendingRelease& one : group) {
        if (one.causes.empty()) one.causes.push_back({Kind::unknown, "", "this clone cannot tell whether it changed"});
      }
    }
    // The difference is all on the tag's side.
    std::erase_if(group, [](const PendingRelease& one) {
      return one.tag_is_elsewhere && one.commits == 0U && !one.what.starts_series;
    });
  }

  // Right for the group's units, and perhaps for no others.
  ReleaseCauses causes_since(const ObjectId& tagged, const std::vector<PendingRelease>& group) {
    std::vector<UnitId> units;
    for (const PendingRelease& one : group) units.insert(units.end(), one.what.units.begin(), one.what.units.end());
    // Each place costs a look-up from the top, so this pays only for a small part of the repository.
    auto places = sources_.directories_shipped(std::move(units), std::min<size_t>(found_.map.units.size() / 16, 32));
    if (!places) return causes_between(tagged, head_.tree);
    for (std::string& file : inheritance_.files()) places->insert(std::move(file));
    const ObjectId base_tree = repository_.commit(tagged).tree;
    const std::optional<ChangedPaths> changed = diff_paths(repository_, base_tree, head_.tree, head_files(), *places);
    if (!changed) return causes_between(tagged, head_.tree);
    return sources_.causes_in(*changed, inheritance_.changes(*changed, base_tree, head_.tree));
  }

  ReleaseCauses causes_between(const std::optional<ObjectId>& base, const ObjectId& tree) {
    const std::optional<ObjectId> base_tree = base ? std::optional(repository_.commit(*base).tree) : std::nullopt;
    ChangedPaths changed = git::diff_trees(repository_, base_tree, tree);
    links_.add_changed(changed);
    std::erase_if(changed, [&](const ChangedPath& path) {
      return tree != head_.tree && !path.through.empty() && !is_at_or_behind_link(repository_, tree, path);
    });
    if (!base_tree) return sources_.causes_in(changed);
    return sources_.causes_in(changed, inheritance_.changes(changed, *base_tree, tree));
  }

  const UnitsByParent& units_changed_in(const ObjectId& id) {
    if (const auto known = changed_by_commit_.find(id); known != changed_by_commit_.end()) return known->second;
    const git::Commit commit = repository_.commit(id);
    std::vector<std::optional<ObjectId>> parents(commit.parents.begin(), commit.parents.end());
    if (parents.empty()) parents.emplace_back();
    UnitsByParent changed;
    for (const std::optional<ObjectId>& parent : parents) {
      std::vector<UnitId>& units = changed.emplace_back();
      for (const auto& [unit, causes] : causes_between(parent, commit.tree)) units.push_back(unit);
    }
    return changed_by_commit_.emplace(id, std::move(changed)).first->second;
  }

  // As in `git log -- PATH`, a merge counts only if it differs from all its parents.
  void count_commits(const std::optional<ObjectId>& tagged, std::vector<PendingRelease>& group) {
    const git::CommitRange range = history_.since(tagged);
    if (!range.is_exact) {
      warn_of_gap("fetch the history: git fetch --unshallow");
      return;
    }
    for (PendingRelease& one : group) one.tag_is_elsewhere = tagged && !range.reaches_base;
    std::vector<const UnitsByParent*> commits;
    commits.reserve(range.commits.size());
    for (const ObjectId& id : range.commits) commits.push_back(&units_changed_in(id));
    for (PendingRelease& one : group) {
      const auto holds_it = [&](const std::vector<UnitId>& changed) {
        return std::ranges::any_of(one.what.units,
                                   [&](UnitId unit) { return std::ranges::binary_search(changed, unit); });
      };
      one.commits = std::ranges::count_if(
          commits, [&](const UnitsByParent* commit) { return std::ranges::all_of(*commit, holds_it); });
    }
  }

  // Listed once, since a look-up for each of many packages would read their common directory each time.
  const FileVersions& head_files() {
    if (!head_files_) head_files_ = git::files_in_tree(repository_, head_.tree)("");
    return *head_files_;
  }

  std::optional<std::string> read_at_head(const std::string& path) {
    for (std::string_view part = path; !part.empty(); part = parent_directory(part)) {
      const std::optional<FileVersion> file = version_at(head_files(), part);
      if (!file) continue;
      if (file->mode != FileMode::symlink)
        return part == path && file->mode != FileMode::submodule ? std::optional(repository_.blob(file->id))
                                                                 : std::nullopt;
      std::optional<git::FileAtPath> behind = git::read_file_at(repository_, head_.tree, path);
      return behind ? std::optional(std::move(behind->content)) : std::nullopt;
    }
    return std::nullopt;
  }

  std::optional<bool> has_notes(const Releasable& releasable) {
    if (!releasable.next || releasable.next->notes.empty()) return std::nullopt;
    const Release& next = *releasable.next;
    const ReleaseRule& rule = *found_.map.packages[next.package].release;
    try {
      const std::string notes = read_at_head(next.notes).value_or("");
      return has_text(notes) &&
             (!rule.notes_must_mention_version() || mentions_version(decode_text(notes), next.version));
    } catch (const git::NotFetched& absent) {
      add_warning({concat("cannot read ", in_quotes(next.notes), ": ", absent.problems().front().message),
                   absent.problems().front().hint});
      return std::nullopt;
    }
  }

  void warn_of_gap(std::string hint) {
    add_warning({"some commits cannot be counted, since this clone lacks part of the history", std::move(hint)});
  }

  void add_warning(Problem warning) {
    if (warned_.insert(warning.message).second) found_.warnings.push_back(std::move(warning));
  }

  const git::Repository& repository_;
  const git::Commit& head_;
  git::Symlinks links_;  // Searched for once.
  std::shared_ptr<const discover::Discovered> discovered_;
  SourceChanges sources_;
  Inheritance inheritance_;
  git::History history_;
  std::optional<FileVersions> head_files_;
  std::map<ObjectId, UnitsByParent> changed_by_commit_;
  std::set<std::string> warned_;
  PendingResult& found_;
};

}  // namespace

PendingResult pending(const Location& location) {
  const Checkout checkout(location);
  const git::Commit head = checkout.head();
  PendingResult result = {read_map(checkout, head), head.id.hex()};
  if (std::ranges::none_of(result.map.packages, [](const Package& package) { return package.release.has_value(); })) {
    result.warnings.push_back(
        {"no package has a 'release'", "give one a 'release' with a 'tag', such as \"v{version}\""});
    return result;
  }
  PendingSearch(checkout, head, result).run();
  return result;
}

}  // namespace ciplan::app
