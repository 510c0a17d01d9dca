// Reads `packages`, and makes the units.
#include <algorithm>

#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

void add_unit(Loader& loader, PackageId package, std::optional<LineId> line, const Value& root, Place line_place) {
  Map& map = loader.map;
  std::vector<UnitId>& units = map.packages[package].units;
  loader.spend(200 + units.size(), line_place);
  const LineStatus status = line ? map.lines[*line].status : LineStatus::current;
  for (const UnitId earlier : units) {
    const Line& other = map.lines[*map.units[earlier].line];
    if (map.units[earlier].line == line) {
      loader.reader.report(line_place, concat("the line ", in_quotes(other.name), " is listed twice"), "remove one");
      return;
    }
    if (status == LineStatus::current && other.status == status) {
      loader.reader.report(line_place,
                           concat(in_quotes(map.packages[package].name), " has two current lines, ",
                                  in_quotes(other.name), " and ", in_quotes(map.lines[*line].name)),
                           "give one of them 'status: maintenance'");
    }
  }
  std::string name = map.packages[package].name;
  if (line) name += '@' + map.lines[*line].name;
  Unit unit = {std::move(name), package, line, loader.reader.path(root), root.place, status == LineStatus::retired};
  if (const auto found = loader.discovered_roots.find(package); found != loader.discovered_roots.end()) {
    unit.root = found->second;
    unit.root_place = loader.document["discover"].key_place;
  }
  units.push_back(map.units.add(std::move(unit)));
}

void read_units(Loader& loader, PackageId package, const Value& text) {
  const Value& root = text["root"];
  if (root.is_mapping()) {
    if (is_given(text["lines"])) {
      loader.reader.report(text["lines"].key_place, "'lines' goes with a single root",
                           "remove it: 'root' names the lines");
    }
    if (root.items.empty())
      loader.reader.report(root.place, "'root' names no line", "give a directory, or one for each line");
    for (const Value& entry : root.items) {
      if (const auto line = loader.line_named(entry.key, entry.key_place))
        add_unit(loader, package, line, entry, entry.key_place);
    }
    return;
  }
  for (const Value& item : Reader::list(text["lines"])) {
    const std::optional<std::string> name = loader.reader.text(item);
    if (const auto line = name ? loader.line_named(*name, item.place) : std::nullopt)
      add_unit(loader, package, line, root, item.place);
  }
  if (loader.map.packages[package].units.empty()) add_unit(loader, package, std::nullopt, root, text.key_place);
}

void read_dependencies(Loader& loader, PackageId id, const Value& text) {
  std::vector<Loader::PackagePattern> patterns;
  for (const Value& item : Reader::list(text["depends"])) {
    if (!item.is_mapping()) {
      if (const auto name = loader.reader.text(item)) patterns.push_back({*name, item.place});
      continue;
    }
    for (const Value& entry : item.items) {
      const auto kind = entry.is_null() ? std::nullopt : loader.reader.choice(entry, {"build", "runtime", "test"});
      patterns.push_back({entry.key, entry.key_place, static_cast<DependencyKind>(kind.value_or(0))});
    }
  }
  loader.map.packages[id].depends = loader.packages_in(patterns, id);
  loader.map.packages[id].ignored_depends = loader.packages_in(text["ignore_depends"]);
}

void read_package(Loader& loader, PackageId id, const Value& text) {
  Reader& reader = loader.reader;
  reader.expect_keys(
      text, {"root", "lines", "extra_paths", "depends", "ignore_depends", "vars", "tasks", "release", "shared"});
  read_units(loader, id, text);
  Package& package = loader.map.packages[id];
  package.extra_paths = reader.globs(text["extra_paths"]);
  package.extra_paths_place = text["extra_paths"].key_place;
  package.shared = reader.globs(text["shared"]);
  package.shared_place = text["shared"].key_place;
  package.vars = reader.fields(text["vars"]);
  package.release = read_release(loader, text, is_given(text["root"]) || loader.discovered_roots.contains(id));
  read_dependencies(loader, id, text);
}

void link_units(Loader& loader) {
  Map& map = loader.map;
  for (const UnitId id : map.units.ids()) {
    Unit& unit = map.units[id];
    if (unit.retired) continue;
    for (const auto& dependency : map.packages[unit.package].depends) {
      for_units_meant(map, unit.line, dependency.on, [&](UnitId on) {
        unit.depends.push_back({on, dependency.kind, dependency.place, dependency.discovered});
      });
      loader.spend(size_t{8} * map.packages[dependency.on].units.size(), dependency.place);
    }
  }
}

}  // namespace

void read_packages(Loader& loader) {
  Map& map = loader.map;
  const Value& packages = loader.document["packages"];
  const bool lists_none = packages.items.empty() && !packages.is_scalar();  // A scalar was reported as no mapping.
  if (lists_none && !map.discovered && loader.document["repo_tasks"].items.empty()) {
    loader.reader.report(is_given(packages) ? packages.key_place : loader.document.place, "the map has no packages",
                         "add 'packages:' with an entry such as 'lib: {root: libs/lib}', or 'repo_tasks'");
  }
  const std::span<const Value> texts = loader.package_specs;
  map.packages.reserve(texts.size());
  map.units.reserve(texts.size());
  map.package_by_name.reserve(texts.size());
  for (const Value& text : texts) {
    loader.reader.check_name(text.key, text.key_place, "package");
    map.package_by_name.emplace(text.key, map.packages.add({.name = text.key, .place = text.key_place}));
  }
  for (const PackageId id : map.packages.ids()) read_package(loader, id, texts[id.index]);
  if (map.discovered) add_discovered_edges(loader);
  link_units(loader);
}

}  // namespace ciplan
