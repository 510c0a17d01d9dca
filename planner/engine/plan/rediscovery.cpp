// A fingerprint is made of three things, and each is compared between the two maps.
//
// 1. What was discovered and resolved for each unit. If that differs, the unit's source changed.
// 2. Where each file is hashed. A file that the maps classify differently changes the places that it left or joined,
//    even if it is the same. That is how a removed package's files come to select nothing, where the head's map would
//    take them for unowned.
// 3. The graph along which the hashes are gathered. Fingerprints made of no files at all show the tasks for which
//    it differs.
#include "engine/plan/rediscovery.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "discover/resolutions.h"
#include "engine/plan/fingerprints.h"
#include "engine/plan/selection.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

bool is_same_rule(const Rule& one, const Rule& other) {
  const auto key = [](const Rule& rule) {
    return std::tuple(patterns_of(rule.match), patterns_of(rule.inside), patterns_of(rule.outside), rule.packages,
                      rule.skip_symlinks, rule.effect.kind, rule.effect.classes);
  };
  return key(one) == key(other);
}

// Whether every path is sure to have the same owners and rules.
bool has_same_layout(const Map& one, const Map& other) {
  const auto same_unit = [](const Unit& a, const Unit& b) {
    return a.name == b.name && a.root == b.root && a.retired == b.retired;
  };
  const auto same_paths = [](const Package& a, const Package& b) {
    return patterns_of(a.extra_paths) == patterns_of(b.extra_paths);
  };
  const auto same_path = [](const auto& a, const auto& b) {
    return a.first == b.first && a.second->kind == b.second->kind;
  };
  return std::ranges::equal(one.units, other.units, same_unit) &&
         std::ranges::equal(one.packages, other.packages, same_paths) &&
         std::ranges::equal(one.rules, other.rules, is_same_rule) &&
         std::ranges::equal(one.resolutions, other.resolutions, same_path) &&
         one.package_of_discovered == other.package_of_discovered && one.runs_everything == other.runs_everything;
}

bool is_same_use(const discover::Use& one, const discover::Use& other) {
  const auto key = [](const discover::Use::User& user) { return std::tuple(user.package, user.as, user.takes_tests); };
  return one.claims == other.claims && patterns_of(one.globs) == patterns_of(other.globs) &&
         std::ranges::equal(one.users, other.users, {}, key, key);
}

// The files and folders outside which every path is sure to be classified alike.
std::set<std::string_view> places_that_differ(const Map& one, const Map& other) {
  if (!has_same_layout(one, other)) return {""};
  std::set<std::string_view> places;
  for (const auto& [first, second] : {std::pair(&one, &other), std::pair(&other, &one)}) {
    for (const auto& [path, uses] : first->discovered->uses) {
      const auto twin = second->discovered->uses.find(path);
      if (twin == second->discovered->uses.end() || !std::ranges::equal(uses, twin->second, is_same_use))
        places.insert(path);
    }
  }
  return places;
}

// What is noted on a path is shared with the copies of that path, so it is never changed in place.
template <class Edit>
void edit_notes(ChangedPath& path, const Edit& edit) {
  Rediscovered notes = path.rediscovered ? *path.rediscovered : Rediscovered();
  edit(notes);
  path.rediscovered = std::make_shared<const Rediscovered>(std::move(notes));
}

// Classifies with one side's map, and answers in the ids of the head's.
class Destinations {
 public:
  Destinations(const Map& map, Table<UnitId, std::optional<UnitId>> in_head)
      : map_(map), classifier_(map), in_head_(std::move(in_head)) {}

  // Where the file is hashed, sorted. Classes have the same ids in both maps.
  std::vector<Consequence> of(std::string_view path, FileMode mode) {
    std::vector<Consequence> places;
    for (const Verdict& verdict : classifier_.classify_bytes(path, mode)) {
      const Effect& effect = *verdict.effect;
      if (effect.kind == Effect::Kind::none) continue;
      if (verdict.rule && !map_.rules[*verdict.rule].task_key.empty()) continue;
      if (effect.kind == Effect::Kind::classes) {
        const std::optional<UnitId> unit = in_head_[*verdict.owner];
        for (const ClassId files : unit ? effect.classes : std::vector<ClassId>())
          places.push_back({Consequence::Kind::files, unit->index, files.index});
      } else if (effect.kind != Effect::Kind::tasks) {
        places.push_back({Consequence::Kind::everything});
      } else if (verdict.rule) {
        const Place place = map_.rules[*verdict.rule].place;
        places.push_back({.kind = Consequence::Kind::rule, .rule_place = {place.line, place.column}});
      } else {
        places.push_back({Consequence::Kind::unowned});
      }
    }
    std::ranges::sort(places);
    return places;
  }

 private:
  const Map& map_;
  Classifier classifier_;
  Table<UnitId, std::optional<UnitId>> in_head_;
};

// For each unit of `from`, the one of its name in `to`.
Table<UnitId, std::optional<UnitId>> match_units(const Map& from, const Map& to) {
  std::unordered_map<std::string_view, UnitId> by_name;
  for (const UnitId unit : to.units.ids()) {
    if (!to.units[unit].retired) by_name.emplace(to.units[unit].name, unit);
  }
  Table<UnitId, std::optional<UnitId>> matches;
  for (const Unit& unit : from.units) {
    const auto found = by_name.find(unit.name);
    matches.add(found == by_name.end() ? std::nullopt : std::optional(found->second));
  }
  return matches;
}

std::map<std::string_view, DependencyKind> edges_by_name(const Map& map, const Unit& unit) {
  std::map<std::string_view, DependencyKind> edges;
  for (const Dependency<UnitId>& edge : unit.depends) edges[map.units[edge.on].name] = edge.kind;
  return edges;
}

class Rediscovery {
 public:
  Rediscovery(const DiscoveredCommit& base, const DiscoveredCommit& head, ChangedPaths& changed)
      : base_(base), head_(head), changed_(changed), default_cause_(find_default_cause()) {}

  void compare_resolutions() {
    for (ChangedPath& path : changed_) {
      if (head_.map.resolutions.contains(path.path) || head_.map.discovered->graph_files.contains(path.path))
        notes_[&path].is_compared = true;
    }
    for (const discover::Resolution& after : head_.map.discovered->resolutions) {
      for (auto [at, last] = base_.map.resolutions.equal_range(after.paths[0]); at != last; ++at) {
        const discover::Resolution& before = *at->second;
        if (before.kind == after.kind && before.paths[0] == after.paths[0]) compare_readers(before, after);
      }
    }
  }

  void compare_units() {
    const Table<UnitId, Digest> before = digest_discovered(base_.map);
    const Table<UnitId, Digest> after = digest_discovered(head_.map);
    const Table<UnitId, std::optional<UnitId>> in_base = match_units(head_.map, base_.map);
    for (const UnitId id : head_.map.units.ids()) {
      const Unit& unit = head_.map.units[id];
      if (unit.retired || (in_base[id] && before[*in_base[id]] == after[id])) continue;
      const std::string cause = in_base[id] ? what_differs(base_.map.units[*in_base[id]], unit) : " is a new package";
      add_source_change(id, unit.name + cause, nearest_path(unit));
    }
  }

  void compare_files(bool is_only_base) {
    const std::set<std::string_view> places = places_that_differ(base_.map, head_.map);
    if (places.empty()) return;
    Destinations before(base_.map, match_units(base_.map, head_.map));
    Destinations after(head_.map, match_units(head_.map, head_.map));
    // What a changed file selects by itself needs no other reason.
    std::set<Consequence> seen;
    for (const ChangedPath& path : changed_) {
      const auto listed = std::ranges::lower_bound(head_.files, path.path, {}, &ListedFile::path);
      if (listed == head_.files.end() || listed->path != path.path) continue;
      for (Consequence& place : after.of(listed->path, listed->mode)) seen.insert(std::move(place));
    }
    for (const std::string_view place : places) {
      auto file = std::ranges::lower_bound(base_.files, place, std::less<>(), &ListedFile::path);
      for (; file != base_.files.end() && file->path.starts_with(place); ++file)
        compare_file(file->path, before.of(file->path, file->mode), after.of(file->path, file->mode), is_only_base,
                     seen);
      if (place.empty()) break;
    }
  }

  void compare_tasks() {
    attach_notes();
    const Fingerprints before = FingerprintBuilder(base_.map).finish({});
    const Fingerprints after = FingerprintBuilder(head_.map).finish({});
    std::unordered_map<std::string_view, TaskId> in_base;
    for (const TaskId task : base_.map.tasks.ids()) in_base.emplace(base_.map.tasks[task].id, task);
    std::optional<Selection> selected;
    for (const TaskId task : head_.map.tasks.ids()) {
      const auto known = in_base.find(head_.map.tasks[task].id);
      if (known != in_base.end() && before.of(known->second) == after.of(task)) continue;
      // Most have a better reason already.
      if (!selected) selected = select_by_change(head_.map, changed_);
      if (selected->tasks[task].rows == head_.map.tasks[task].rows) continue;
      notes_[&default_cause_].consequences.push_back(
          {.kind = Consequence::Kind::task,
           .index = task.index,
           .cause = known == in_base.end() ? "its package is new"
                                           : concat("what it depends on changed with ", default_cause_.path)});
    }
    attach_notes();
  }

 private:
  // The path that stands for the cause where no better one is known.
  [[nodiscard]] ChangedPath& find_default_cause() const {
    const auto is_graph = [&](const ChangedPath& path) {
      return head_.map.discovered->graph_files.contains(path.path);
    };
    const auto is_manifest = [&](const ChangedPath& path) {
      const auto has_it = [&](const discover::Project& project) { return project.manifest.path == path.path; };
      return std::ranges::any_of(head_.map.discovered->survey.projects, has_it) ||
             std::ranges::any_of(base_.map.discovered->survey.projects, has_it);
    };
    constexpr size_t most_tried = 200;
    const std::span<ChangedPath> tried = std::span(changed_).first(std::min(changed_.size(), most_tried));
    if (const auto graph = std::ranges::find_if(changed_, is_graph); graph != changed_.end()) return *graph;
    const auto manifest = std::ranges::find_if(tried, is_manifest);
    return manifest != tried.end() ? *manifest : changed_.front();
  }

  void attach_notes() {
    for (const auto& [path, added] : std::exchange(notes_, {})) {
      edit_notes(*path, [&](Rediscovered& notes) {
        notes.consequences.insert(notes.consequences.end(), added.consequences.begin(), added.consequences.end());
        notes.is_gone |= added.is_gone;
        notes.is_compared |= added.is_compared;
      });
    }
  }

  void add_source_change(UnitId unit, std::string cause, ChangedPath& path) {
    notes_[&path].consequences.push_back(
        {Consequence::Kind::files, unit.index, source_class.index, {}, std::move(cause)});
  }

  // A package that only one side has among the readers differs as a unit.
  void compare_readers(const discover::Resolution& before, const discover::Resolution& after) {
    std::multimap<std::string_view, Digest> old_digests;
    for (const discover::Resolution::Reader& reader : before.readers)
      old_digests.emplace(base_.map.packages[base_.map.package_of_discovered[reader.package]].name, reader.digest);
    const auto edited = std::ranges::find_if(after.paths, [&](const std::string& path) { return find_changed(path); });
    ChangedPath& path = edited == after.paths.end() ? default_cause_ : *find_changed(*edited);
    discover::ResolutionChange change(before, after, *head_.map.discovered);
    for (const discover::Resolution::Reader& reader : after.readers) {
      const PackageId package = head_.map.package_of_discovered[reader.package];
      const auto old = old_digests.extract(head_.map.packages[package].name);
      if (old.empty() || old.mapped() == reader.digest) continue;
      const std::string cause = edited == after.paths.end()
                                    ? concat("what ", after.paths[0], " gives it changed with ", path.path)
                                    : change.cause_for(reader, path.path);
      for_units_meant(head_.map, std::nullopt, package, [&](UnitId unit) { add_source_change(unit, cause, path); });
    }
  }

  void compare_file(const std::string& path, const std::vector<Consequence>& left,
                    const std::vector<Consequence>& joined, bool is_only_base, std::set<Consequence>& seen) {
    if (left == joined) return;
    ChangedPath* own = find_changed(path);
    const bool is_gone = own != nullptr && !std::ranges::binary_search(head_.files, path, {}, &ListedFile::path);
    std::vector<Consequence> places = left;
    if (is_gone) {
      notes_[own].is_gone = is_only_base;
    } else {
      places.clear();
      std::ranges::set_symmetric_difference(left, joined, std::back_inserter(places));
    }
    for (Consequence& place : places) {
      if (own == nullptr && !seen.insert(place).second) continue;
      place.cause = own != nullptr ? concat(path, is_gone ? " was deleted" : " changed")
                                   : concat(path, " counts differently since ", default_cause_.path, " changed");
      notes_[own != nullptr ? own : &default_cause_].consequences.push_back(std::move(place));
    }
  }

  ChangedPath* find_changed(std::string_view path) {
    const auto found = std::ranges::lower_bound(changed_, path, std::less<>(), &ChangedPath::path);
    return found != changed_.end() && found->path == path ? &*found : nullptr;
  }

  // A changed file that lies right in its root, as a manifest does.
  ChangedPath& nearest_path(const Unit& unit) {
    const std::string prefix = unit.root.value_or("") + '/';
    for (auto at = std::ranges::lower_bound(changed_, prefix, {}, &ChangedPath::path);
         at != changed_.end() && at->path.starts_with(prefix); ++at) {
      if (parent_directory(at->path) == unit.root) return *at;
    }
    return default_cause_;
  }

  [[nodiscard]] std::string what_differs(const Unit& before, const Unit& after) const {
    if (before.root != after.root) return concat(" moved to ", shown_root(after.root.value_or("")));
    const auto old_edges = edges_by_name(base_.map, before);
    const auto new_edges = edges_by_name(head_.map, after);
    for (const auto& [name, kind] : new_edges) {
      const auto old = old_edges.find(name);
      if (old == old_edges.end()) return concat(" now depends on ", name);
      if (old->second != kind) return concat(" now has a '", name_of(kind), "' dependency on ", name);
    }
    for (const auto& [name, kind] : old_edges) {
      if (!new_edges.contains(name)) return concat(" no longer depends on ", name);
    }
    return " has another name or lockfile in its workspace";
  }

  const DiscoveredCommit& base_;
  const DiscoveredCommit& head_;
  ChangedPaths& changed_;
  ChangedPath& default_cause_;
  std::map<ChangedPath*, Rediscovered> notes_;  // Not yet on their paths.
};

}  // namespace

void add_consequences(const DiscoveredCommit& base, const DiscoveredCommit& head, ChangedPaths& changed,
                      bool is_only_base) {
  Rediscovery rediscovery(base, head, changed);
  rediscovery.compare_resolutions();
  rediscovery.compare_units();
  rediscovery.compare_files(is_only_base);
  rediscovery.compare_tasks();
}

void select_everything_for(std::string cause, ChangedPaths& changed) {
  if (!changed.empty())
    edit_notes(changed.front(),
               [&](Rediscovered& notes) { notes.consequences.push_back({.cause = std::move(cause)}); });
}

}  // namespace ciplan
