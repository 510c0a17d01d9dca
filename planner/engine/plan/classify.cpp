#include "engine/plan/classify.h"

#include <algorithm>
#include <iterator>

#include "support/paths.h"

namespace ciplan {
namespace {

template <class Item>
void add_once(std::vector<Item>& items, Item item) {
  if (items.empty() || items.back() != item) items.push_back(item);
}

// The directory itself, then each above it, up to the top.
template <class Visit>
void for_each_holder(std::string_view directory, const Visit& visit) {
  for (; !directory.empty(); directory = parent_directory(directory)) visit(directory);
  visit(directory);
}

}  // namespace

Classifier::Classifier(const Map& map) : map_(map), is_owner_(map.units.size()) {
  for (const ClassId id : map.classes.ids()) every_class_.classes.push_back(id);
  units_by_root_.reserve(map.units.size());
  for (const UnitId unit : map.units.ids()) {
    if (map.units[unit].root) units_by_root_[*map.units[unit].root].push_back(unit);
  }
  for (const PackageId package : map.packages.ids()) {
    for (const Glob& glob : map.packages[package].extra_paths.included) {
      for (const std::string_view directory : glob.fixed_directories())
        add_once(extra_paths_by_directory_[directory], package);
    }
  }
  for (const RuleId rule : map.rules.ids()) {
    for (const PackageId package : map.rules[rule].packages) add_once(rules_by_package_[package.index], rule);
    if (map.rules[rule].packages.empty()) general_rules_.push_back(rule);
  }
}

const std::vector<Verdict>& Classifier::classify(std::string_view path, FileMode mode) {
  verdicts_.clear();
  add_verdicts(path, mode);
  return verdicts_;
}

const std::vector<Verdict>& Classifier::classify(const ChangedPath& changed) {
  verdicts_.clear();
  if (changed.is_symlink) add_verdicts(changed.path, FileMode::symlink);
  if (changed.is_submodule) add_verdicts(changed.path, FileMode::submodule);
  if (changed.is_file) add_verdicts(changed.path, FileMode::file);
  return verdicts_;
}

bool Classifier::matches(RuleId rule, std::string_view path, std::optional<UnitId> owner) const {
  Owner asked{owner, std::nullopt};
  if (owner && map_.units[*owner].root && is_within(path, *map_.units[*owner].root)) {
    asked.below_root = path_below(path, *map_.units[*owner].root);
  }
  const std::vector<RuleId>* own = own_rules(asked);
  return (map_.rules[rule].packages.empty() || (own != nullptr && std::ranges::binary_search(*own, rule))) &&
         test_globs(map_.rules[rule], path, asked, &GlobList::matches);
}

void Classifier::add_verdicts(std::string_view path, FileMode mode) {
  const bool may_hold_files = mode == FileMode::symlink || mode == FileMode::submodule;
  const auto is_or_holds = [&](const std::string& file) {
    return may_hold_files ? is_within(file, path) : file == path;
  };
  if (std::ranges::any_of(map_.own_files, is_or_holds)) {
    verdicts_.push_back({Verdict::Kind::own_file, &everything_});
    return;
  }
  owners_.clear();
  const std::vector<UnitId>* rooted = deepest_root(path);
  if (rooted != nullptr) {
    for (const UnitId unit : *rooted) {
      if (!map_.units[unit].retired) owners_.push_back({unit, path_below(path, *map_.units[unit].root)});
    }
  }
  add_extra_owners(path);
  // The top also holds what belongs to no package, so a retired line cannot claim it.
  if (owners_.empty() && rooted != nullptr && !map_.units[rooted->front()].root->empty()) {
    verdicts_.push_back({Verdict::Kind::retired, &nothing_, rooted->front()});
  } else if (owners_.empty()) {
    owners_.emplace_back();
  }
  const bool counts_as_unowned = std::ranges::all_of(owners_, [&](const Owner& owner) {
    return !owner.unit ||
           (owner.below_root == path && !map_.packages[map_.units[*owner.unit].package].extra_paths.matches(path));
  });
  for (const Owner& owner : owners_) apply_rules(path, mode, owner, counts_as_unowned);
  if (may_hold_files) add_content_verdicts(path, mode);
}

const std::vector<UnitId>* Classifier::deepest_root(std::string_view path) {
  if (const auto found = units_by_root_.find(path); found != units_by_root_.end()) return &found->second;
  const std::string_view directory = parent_directory(path);
  if (last_directory_ == directory) return last_root_;
  last_directory_ = directory;
  last_root_ = nullptr;
  for_each_holder(directory, [&](std::string_view holder) {
    if (last_root_ != nullptr) return;
    if (const auto found = units_by_root_.find(holder); found != units_by_root_.end()) last_root_ = &found->second;
  });
  return last_root_;
}

void Classifier::add_extra_owners(std::string_view path) {
  if (extra_paths_by_directory_.empty()) return;
  for (const Owner& owner : owners_) is_owner_[*owner.unit] = true;
  for_each_holder(parent_directory(path), [&](std::string_view directory) {
    const auto found = extra_paths_by_directory_.find(directory);
    if (found == extra_paths_by_directory_.end()) return;
    for (const PackageId package : found->second) {
      if (!map_.packages[package].extra_paths.matches(path)) continue;
      for (const UnitId unit : map_.packages[package].units) {
        if (is_owner_[unit] || map_.units[unit].retired) continue;
        is_owner_[unit] = true;
        owners_.push_back({unit, std::nullopt});
      }
    }
  });
  for (const Owner& owner : owners_) is_owner_[*owner.unit] = false;
}

const std::vector<RuleId>* Classifier::own_rules(const Owner& owner) const {
  if (!owner.unit || rules_by_package_.empty()) return nullptr;
  const auto found = rules_by_package_.find(map_.units[*owner.unit].package.index);
  return found == rules_by_package_.end() ? nullptr : &found->second;
}

// Merged on demand: a list for every package would take packages times rules of memory.
const std::vector<RuleId>& Classifier::rules_for(const Owner& owner) {
  const std::vector<RuleId>* own = own_rules(owner);
  if (own == nullptr) return general_rules_;
  merged_rules_.clear();
  std::ranges::merge(general_rules_, *own, std::back_inserter(merged_rules_));
  return merged_rules_;
}

template <class Test>
bool Classifier::test_globs(const Rule& rule, std::string_view path, const Owner& owner, const Test& test) const {
  const auto passes = [&](const GlobList& globs, std::string_view text) {
    return !globs.empty() && (globs.*test)(text);
  };
  if (!owner.unit)
    return rule.effect.kind != Effect::Kind::classes && (passes(rule.match, path) || passes(rule.outside, path));
  return passes(rule.match, path) || (owner.below_root && passes(rule.inside, *owner.below_root));
}

void Classifier::add_rule_verdict(RuleId rule, const Owner& owner) {
  verdicts_.push_back({Verdict::Kind::rule, &map_.rules[rule].effect, owner.unit, rule});
}

void Classifier::apply_rules(std::string_view path, FileMode mode, const Owner& owner, bool counts_as_unowned) {
  for (const RuleId id : rules_for(owner)) {
    const Rule& rule = map_.rules[id];
    if (rule.skip_symlinks && mode == FileMode::symlink) continue;
    if (test_globs(rule, path, owner, &GlobList::matches) ||
        (mode == FileMode::submodule && test_globs(rule, path, owner, &GlobList::covers))) {
      add_rule_verdict(id, owner);
      return;
    }
  }
  if (owner.unit) verdicts_.push_back({Verdict::Kind::source, &source_, owner.unit});
  if (counts_as_unowned) verdicts_.push_back({Verdict::Kind::unowned, &map_.unowned, owner.unit});
}

// Rules that spell out something below the path apply, up to one that covers all of it.
void Classifier::apply_rules_to_content(std::string_view path, FileMode mode, const Owner& owner,
                                        bool owner_is_inside) {
  for (const RuleId id : rules_for(owner)) {
    const Rule& rule = map_.rules[id];
    if (rule.skip_symlinks && mode == FileMode::symlink) continue;
    const bool covered = test_globs(rule, path, owner, &GlobList::covers);
    // `tests/` is meant for a link of that name too; a rule that matches the link itself has had its turn.
    const bool applies =
        mode == FileMode::submodule || owner_is_inside || !test_globs(rule, path, owner, &GlobList::matches);
    if (covered && applies) add_rule_verdict(id, owner);
    if (covered) return;
    if (test_globs(rule, path, owner, &GlobList::names)) add_rule_verdict(id, owner);
  }
  if (owner.unit && (mode == FileMode::submodule || owner_is_inside)) {
    verdicts_.push_back({Verdict::Kind::content, &every_class_, owner.unit});
  }
}

void Classifier::add_content_verdicts(std::string_view path, FileMode mode) {
  if (units_below_.empty()) {
    for (const auto& [root, units] : units_by_root_) {
      for (const UnitId unit : units)
        for_each_holder(root, [&](std::string_view holder) { units_below_[holder].push_back(unit); });
    }
    for (const auto& [directory, packages] : extra_paths_by_directory_) {
      for (const PackageId package : packages) {
        for (const UnitId unit : map_.packages[package].units) {
          for_each_holder(directory, [&](std::string_view holder) { units_below_[holder].push_back(unit); });
        }
      }
    }
  }
  std::vector<UnitId> inside;
  if (const auto found = units_below_.find(path); found != units_below_.end()) inside = found->second;
  // Most links lead to one file, so only a submodule answers to globs such as `**/*.proto`.
  for_each_holder(parent_directory(path), [&](std::string_view directory) {
    const auto found = extra_paths_by_directory_.find(directory);
    if (mode != FileMode::submodule || found == extra_paths_by_directory_.end()) return;
    for (const PackageId id : found->second) {
      const Package& package = map_.packages[id];
      if (package.extra_paths.may_match_below(path))
        inside.insert(inside.end(), package.units.begin(), package.units.end());
    }
  });
  std::ranges::sort(inside);
  inside.erase(std::ranges::unique(inside).begin(), inside.end());
  for (const Owner& owner : owners_) {
    apply_rules_to_content(path, mode, owner, owner.unit && std::erase(inside, *owner.unit) != 0);
  }
  for (const UnitId unit : inside) {
    if (!map_.units[unit].retired) apply_rules_to_content(path, mode, {unit, std::nullopt}, true);
  }
}

}  // namespace ciplan
