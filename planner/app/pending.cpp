#include "app/pending.h"

#include <map>

#include "app/steps/sources.h"
#include "app/steps/tags.h"
#include "git/history/diff.h"
#include "git/history/history.h"
#include "git/history/tag_coverage.h"
#include "git/objects/tree.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

// The tags that fit some template and lead to a commit.
std::vector<std::string> release_tags(const git::Repository& repository, const Map& map) {
  std::vector<std::string> tags = repository.references(git::tag_refs);
  std::erase_if(tags, [&](const std::string& tag) {
    const auto fits = [&](const Package& package) { return package.release && version_in_tag(*package.release, tag); };
    return std::ranges::none_of(map.packages, fits) || !repository.resolve(concat(git::tag_refs, tag));
  });
  return tags;
}

bool holds_any_unit(const std::set<UnitId>& changed, const Releasable& releasable) {
  return std::ranges::any_of(releasable.units, [&](UnitId unit) { return changed.contains(unit); });
}

class PendingSearch {
 public:
  PendingSearch(const Checkout& checkout, const git::Commit& head, PendingResult& found)
      : repository_(checkout.repository()),
        head_(head),
        links_(checkout.symlinks(found.map, head)),
        sources_(found.map),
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

  void examine(Releasable releasable) {
    const std::optional<ObjectId> tagged =
        releasable.last_tag.empty() ? std::nullopt : repository_.resolve(concat(git::tag_refs, releasable.last_tag));
    PendingRelease pending = {std::move(releasable)};
    try {
      if (tagged && !holds_any_unit(units_changed(tagged, head_.tree), pending.what)) return;
      const git::CommitRange range = history_.since(tagged);
      pending.tag_is_elsewhere = tagged && range.is_exact && !range.reaches_base;
      pending.commits = count_commits(range, pending.what);
    } catch (const git::NotFetched& absent) {
      warn_of_gap(absent.problems().front().hint);
    }
    // The difference is all on the tag's side.
    if (pending.tag_is_elsewhere && pending.commits == 0U) return;
    if (pending.what.why_no_next) add_warning(*pending.what.why_no_next);
    pending.has_notes = has_notes(pending.what);
    found_.releases.push_back(std::move(pending));
  }

 private:
  std::set<UnitId> units_changed(const std::optional<ObjectId>& base, const ObjectId& tree) {
    ChangedPaths changed =
        git::diff_trees(repository_, base ? std::optional(repository_.commit(*base).tree) : std::nullopt, tree);
    links_.add_changed(changed);
    std::erase_if(changed, [&](const ChangedPath& link) {
      return !link.through.empty() && !git::find_entry(repository_, tree, link.path);
    });
    return sources_.units_changed_by(changed);
  }

  // As in `git log -- PATH`, a merge counts only if it differs from all its parents.
  bool changes_source(const ObjectId& id, const Releasable& releasable) {
    auto known = changed_by_parent_.find(id);
    if (known == changed_by_parent_.end()) {
      const git::Commit commit = repository_.commit(id);
      std::vector<std::set<UnitId>> changed;
      if (commit.parents.empty()) changed.push_back(units_changed(std::nullopt, commit.tree));
      for (const ObjectId& parent : commit.parents) changed.push_back(units_changed(parent, commit.tree));
      known = changed_by_parent_.emplace(id, std::move(changed)).first;
    }
    return std::ranges::all_of(known->second,
                               [&](const std::set<UnitId>& units) { return holds_any_unit(units, releasable); });
  }

  std::optional<size_t> count_commits(const git::CommitRange& range, const Releasable& releasable) {
    if (range.is_exact)
      return std::ranges::count_if(range.commits, [&](const ObjectId& id) { return changes_source(id, releasable); });
    warn_of_gap("fetch the history: git fetch --unshallow");
    return std::nullopt;
  }

  std::optional<bool> has_notes(const Releasable& releasable) {
    if (!releasable.next || releasable.next->notes.empty()) return std::nullopt;
    try {
      return find_notes(repository_, head_.tree, releasable.next->notes) == NotesState::written;
    } catch (const git::NotFetched& absent) {
      add_warning({concat("cannot read ", in_quotes(releasable.next->notes), ": ", absent.problems().front().message),
                   absent.problems().front().hint});
      return std::nullopt;
    }
  }

  void warn_of_gap(std::string hint) {
    add_warning({"some commits cannot be counted, since this clone lacks part of the history", std::move(hint)});
  }

  void add_warning(Problem warning) {
    if (std::ranges::count(found_.warnings, warning.message, &Problem::message) == 0)
      found_.warnings.push_back(std::move(warning));
  }

  const git::Repository& repository_;
  const git::Commit& head_;
  git::Symlinks links_;  // Searched for once: the head's links serve each commit that has their path.
  SourceChanges sources_;
  git::History history_;
  std::map<ObjectId, std::vector<std::set<UnitId>>> changed_by_parent_;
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
  PendingSearch search(checkout, head, result);
  for (Releasable& releasable : find_releasables(result.map, release_tags(checkout.repository(), result.map)))
    search.examine(std::move(releasable));
  return result;
}

}  // namespace ciplan::app
