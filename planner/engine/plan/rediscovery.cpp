// A fingerprint is made of three things, and each is compared between the two maps.
//
// 1. What was discovered for each unit. If that differs, the unit's source changed.
// 2. Where each file is hashed. A file that the maps classify differently changes the places that it left or joined,
//    even if it is the same. That is how a removed package's files come to select nothing, where the head's map would
//    take them for unowned.
// 3. The graph along which the hashes are gathered. Fingerprints of no files at all show the tasks for which it
// differs.
#include "engine/plan/rediscovery.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "engine/plan/fingerprints.h"
#include "engine/plan/selection.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

bool is_same_rule(const Rule& one, const Rule& other) {
  const auto key = [](const Rule& rule) {
    return std::tuple(patterns_of(rule.match), patterns_of(rule.inside), patterns_of(rule.outside), rule.packages,
                      rule.readers, rule.skip_symlinks, rule.effect.kind, rule.effect.classes);
  };
  return key(one) == key(other);
}

// Whether every path is sure to be classified alike.
bool has_same_layout(const Map& one, const Map& other) {
  const auto same_unit = [](const Unit& a, const Unit& b) {
    return a.name == b.name && a.root == b.root && a.retired == b.retired;
  };
  const auto same_paths = [](const Package& a, const Package& b) {
    return patterns_of(a.extra_paths) == patterns_of(b.extra_paths);
  };
  const auto same_path = [](const auto& a, const auto& b) { return a.first == b.first; };
  return std::ranges::equal(one.units, other.units, same_unit) &&
         std::ranges::equal(one.packages, other.packages, same_paths) &&
         std::ranges::equal(one.rules, other.rules, is_same_rule) &&
         std::ranges::equal(one.resolved_files, other.resolved_files, same_path);
}

// Classifies with one side's map, and answers in the ids of the head's.
class Destinations {
 public:
  Destinations(const Map& map, Table<UnitId, std::optional<UnitId>> in_head)
      : map_(map), classifier_(map), in_head_(std::move(in_head)) {}

  // Where the file is hashed, sorted. Written rules and classes have the same ids in both maps.
  std::vector<Consequence> of(std::string_view path, FileMode mode) {
    std::vector<Consequence> places;
    for (const Verdict& verdict : classifier_.classify(path, mode)) {
      const Effect& effect = *verdict.effect;
      if (verdict.kind == Verdict::Kind::resolved || effect.kind == Effect::Kind::none) continue;
      if (verdict.rule && !map_.rules[*verdict.rule].task_key.empty()) continue;
      if (effect.kind == Effect::Kind::classes) {
        const std::optional<UnitId> unit = in_head_[*verdict.owner];
        for (const ClassId files : unit ? effect.classes : std::vector<ClassId>())
          places.push_back({Consequence::Kind::files, unit->index, files.index});
      } else if (effect.kind != Effect::Kind::tasks) {
        places.push_back({Consequence::Kind::everything});
      } else if (verdict.rule) {
        places.push_back({Consequence::Kind::rule, verdict.rule->index});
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
  Rediscovery(const DiscoveredCommit& base, const DiscoveredCommit& head, ChangedPaths& changed, ChangedPath& trigger)
      : base_(base), head_(head), changed_(changed), trigger_(trigger) {}

  void compare_units() {
    const Table<UnitId, Digest> before = digest_discovered(base_.map);
    const Table<UnitId, Digest> after = digest_discovered(head_.map);
    const Table<UnitId, std::optional<UnitId>> in_base = match_units(head_.map, base_.map);
    for (const UnitId id : head_.map.units.ids()) {
      const Unit& unit = head_.map.units[id];
      if (unit.retired || (in_base[id] && before[*in_base[id]] == after[id])) continue;
      const std::string cause = in_base[id] ? what_differs(base_.map.units[*in_base[id]], unit) : " is a new package";
      nearest_path(unit).consequences.push_back(
          {Consequence::Kind::files, id.index, source_class.index, unit.name + cause});
    }
  }

  void compare_files(bool is_only_base) {
    if (has_same_layout(base_.map, head_.map)) return;
    Destinations before(base_.map, match_units(base_.map, head_.map));
    Destinations after(head_.map, match_units(head_.map, head_.map));
    std::set<Consequence> seen;
    for (const ListedFile& file : base_.files) {
      const std::vector<Consequence> left = before.of(file.path, file.mode);
      const std::vector<Consequence> joined = after.of(file.path, file.mode);
      if (left == joined) continue;
      ChangedPath* own = find_changed(file.path);
      const bool is_gone = own != nullptr && !std::ranges::binary_search(head_.files, file.path, {}, &ListedFile::path);
      std::vector<Consequence> places = left;
      if (is_gone) {
        own->is_gone = is_only_base;
      } else {
        places.clear();
        std::ranges::set_symmetric_difference(left, joined, std::back_inserter(places));
      }
      for (Consequence& place : places) {
        if (own == nullptr && !seen.insert(place).second) continue;
        place.cause = own != nullptr ? concat(file.path, is_gone ? " was deleted" : " changed")
                                     : concat(file.path, " counts differently since ", trigger_.path, " changed");
        (own != nullptr ? *own : trigger_).consequences.push_back(std::move(place));
      }
    }
  }

  void compare_tasks() {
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
      trigger_.consequences.push_back(
          {Consequence::Kind::task, task.index, 0,
           known == in_base.end() ? "its package is new" : concat("what it depends on changed with ", trigger_.path)});
    }
  }

 private:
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
    return trigger_;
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
  ChangedPath& trigger_;
};

}  // namespace

void add_consequences(const DiscoveredCommit& base, const DiscoveredCommit& head, ChangedPaths& changed,
                      ChangedPath& trigger, bool is_only_base) {
  Rediscovery rediscovery(base, head, changed, trigger);
  rediscovery.compare_units();
  rediscovery.compare_files(is_only_base);
  rediscovery.compare_tasks();
}

void add_source_change(const Map& map, PackageId package, const std::string& cause, ChangedPath& file) {
  for_units_meant(map, std::nullopt, package, [&](UnitId unit) {
    file.consequences.push_back({Consequence::Kind::files, unit.index, source_class.index, cause});
  });
}

}  // namespace ciplan
