#include "engine/plan/owners.h"

#include <algorithm>

namespace ciplan {

OwnerFinder::OwnerFinder(const Map& map) : map_(map), is_owner_(map.units.size()) {
  units_by_root_.reserve(map.units.size());
  for (const UnitId unit : map.units.ids()) {
    if (map.units[unit].root) units_by_root_[*map.units[unit].root].push_back(unit);
  }
  for (const PackageId package : map.packages.ids()) extra_paths_.add(map.packages[package].extra_paths, package);
}

const std::vector<Owner>& OwnerFinder::owners_of(std::string_view path) {
  owners_.clear();
  for (const UnitId unit : at_deepest_root(path)) {
    if (!map_.units[unit].retired) owners_.push_back({unit, path_below(path, *map_.units[unit].root)});
  }
  add_extra_owners(path);
  return owners_;
}

std::span<const UnitId> OwnerFinder::at_deepest_root(std::string_view path) {
  if (const auto found = units_by_root_.find(path); found != units_by_root_.end()) return found->second;
  std::string_view directory = parent_directory(path);
  if (last_directory_ == directory) return last_root_;
  last_directory_ = directory;
  auto found = units_by_root_.find(directory);
  while (found == units_by_root_.end() && !directory.empty()) {
    directory = parent_directory(directory);
    found = units_by_root_.find(directory);
  }
  last_root_ = found == units_by_root_.end() ? std::span<const UnitId>() : found->second;
  return last_root_;
}

void OwnerFinder::add_extra_owners(std::string_view path) {
  for (const Owner& owner : owners_) is_owner_[*owner.unit] = true;
  for (const PackageId package : extra_paths_.above(path)) {
    if (!map_.packages[package].extra_paths.matches(path)) continue;
    for (const UnitId unit : map_.packages[package].units) {
      if (is_owner_[unit] || map_.units[unit].retired) continue;
      is_owner_[unit] = true;
      owners_.push_back({unit, std::nullopt});
    }
  }
  for (const Owner& owner : owners_) is_owner_[*owner.unit] = false;
}

void OwnerFinder::index_units_below() {
  const auto add = [&](std::string_view directory, const std::vector<UnitId>& units) {
    for (; !directory.empty(); directory = parent_directory(directory))
      std::ranges::copy(units, std::back_inserter(units_below_[directory]));
  };
  for (const auto& [root, units] : units_by_root_) add(root, units);
  for (const auto& [directory, packages] : extra_paths_.by_directory()) {
    for (const PackageId package : packages) add(directory, map_.packages[package].units);
  }
}

std::vector<UnitId> OwnerFinder::units_inside(std::string_view directory, bool by_wildcards) {
  if (units_below_.empty()) index_units_below();
  std::vector<UnitId> inside;
  if (const auto found = units_below_.find(directory); found != units_below_.end()) inside = found->second;
  for (const PackageId id : by_wildcards ? extra_paths_.above(directory) : std::vector<PackageId>()) {
    const Package& package = map_.packages[id];
    if (package.extra_paths.may_match_below(directory)) std::ranges::copy(package.units, std::back_inserter(inside));
  }
  std::erase_if(inside, [&](UnitId unit) { return map_.units[unit].retired; });
  std::ranges::sort(inside);
  inside.erase(std::ranges::unique(inside).begin(), inside.end());
  return inside;
}

}  // namespace ciplan
