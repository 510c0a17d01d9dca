#include "engine/release/line_roots.h"

#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

std::vector<LineRoot> distinct_roots(const Map& map, const Package& package) {
  std::vector<LineRoot> roots;
  for (const UnitId id : package.units) {
    const Unit& unit = map.units[id];
    if (unit.retired || !unit.root || !unit.line) continue;
    const auto known = std::ranges::find(roots, *unit.root, &LineRoot::path);
    if (known == roots.end()) {
      roots.push_back({*unit.root, {*unit.line}});
    } else {
      known->lines.push_back(*unit.line);
    }
  }
  return roots;
}

FileVersions own_files_of(const LineRoot& root, const ListRoot& list) {
  FileVersions files = list(root.path);
  std::erase_if(files, [&](const auto& file) { return !root.owns(file.first); });
  return files;
}

}  // namespace

bool LineRoot::owns(std::string_view file) const {
  return std::ranges::none_of(inner_roots, [&](const std::string& inner) { return is_within(file, inner); });
}

std::set<std::string> PackageRoots::changed_files() const {
  std::set<std::string> files;
  for (const LineRoot& root : roots) {
    if (!root.is_on_both_sides() || root.base == root.head) continue;
    for (const FileVersions* side : {&root.base, &root.head}) {
      for (const auto& [file, version] : *side) {
        if (root.changed(file)) files.insert(file);
      }
    }
  }
  return files;
}

std::vector<const LineRoot*> PackageRoots::comparable(std::string_view file) const {
  std::vector<const LineRoot*> found;
  for (const LineRoot& root : roots) {
    if (root.is_on_both_sides() && root.owns(file)) found.push_back(&root);
  }
  return found;
}

std::vector<PackageRoots> read_line_roots(const Map& map, const ListRoot& base, const ListRoot& head) {
  std::vector<PackageRoots> packages;
  for (const PackageId package : map.packages.ids()) {
    std::vector<LineRoot> roots = distinct_roots(map, map.packages[package]);
    if (roots.size() < 2) continue;
    for (LineRoot& root : roots) {
      for (const Unit& unit : map.units) {
        if (unit.root && *unit.root != root.path && is_within(*unit.root, root.path))
          root.inner_roots.emplace_back(path_below(*unit.root, root.path));
      }
      root.base = own_files_of(root, base);
      root.head = own_files_of(root, head);
    }
    packages.push_back({package, std::move(roots)});
  }
  return packages;
}

Table<LineId, std::vector<UnitId>> units_by_line(const Map& map) {
  Table<LineId, std::vector<UnitId>> units(map.lines.size());
  for (const UnitId unit : map.units.ids()) {
    if (map.units[unit].line) units[*map.units[unit].line].push_back(unit);
  }
  return units;
}

std::string lines_in_words(const Map& map, const std::vector<LineId>& lines) {
  std::string names;
  for (const LineId line : lines) {
    if (!names.empty()) names += line == lines.back() ? " and " : ", ";
    names += map.lines[line].name;
  }
  return names;
}

}  // namespace ciplan
