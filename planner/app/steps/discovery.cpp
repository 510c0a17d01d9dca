#include "app/steps/discovery.h"

#include <algorithm>

#include "discover/projects.h"
#include "engine/plan/rediscovery.h"
#include "run/workspaces.h"

namespace ciplan::app {
namespace {

Map resolve_again(const Map& map, discover::Discovered found) {
  const MapOrigin& origin = *map.origin;
  std::vector<std::string> later_packages;
  for (const Unit& unit : map.units) {
    if (unit.root) later_packages.push_back(map.packages[unit.package].name);
  }
  Map other = resolve_map(
      origin.spec, [&](const std::string& path) { return &origin.rows_files.at(path); },
      std::make_shared<const discover::Discovered>(std::move(found)), later_packages);
  other.own_files = map.own_files;
  other.is_default = map.is_default;
  other.origin = map.origin;
  return other;
}

// The base's version of a source file could only name more for a package that the change to that file selects anyway.
// So a clone may lack it, though not a lockfile.
Map base_map(const Map& map, const Tree& tree) {
  discover::Discovered found = discover_in(tree, *map.origin->spec.discovery);
  std::vector<std::string> sources = found.survey.unread;
  for (const discover::Resolution& resolution : found.resolutions) std::erase(sources, resolution.paths[0]);
  throw_failures(tree, sources);
  if (!sources.empty() && !found.survey.has_too_many_guesses) found.gap.reset();
  return resolve_again(map, std::move(found));
}

void add_workspaces(Map& map, const Tree& tree) {
  if (!run::has_workspace_jobs(map)) return;
  if (map.discovered && map.discovered->has_read_manifests) {
    run::assign_workspaces(map, tree, map.discovered->survey);
    return;
  }
  run::assign_workspaces(map, tree, discover::find_projects(tree, {.roots = map.roots()}));
  throw_failures(tree);
}

}  // namespace

Map load_discovering(const SourceFile& source, const RowsFiles& rows_files, const TreeSource& files,
                     IfLacking if_lacking) {
  MapSpec spec = parse_map(source);
  if (!spec.discovery) {
    Map map = resolve_map(std::move(spec), rows_files);
    if (run::has_workspace_jobs(map)) add_workspaces(map, *files());
    return map;
  }
  const std::shared_ptr<const Tree> tree = files();
  auto found = std::make_shared<const discover::Discovered>(discover_in(*tree, *spec.discovery));
  throw_failures(*tree, if_lacking == IfLacking::ask_for_them ? std::vector<std::string>() : found->survey.unread);
  MapOrigin origin = {std::move(spec)};
  const auto read_rows = [&](const std::string& path) {
    const ParsedFile* file = rows_files ? rows_files(path) : nullptr;
    if (file != nullptr) origin.rows_files.emplace(path, *file);
    return file;
  };
  Map map = resolve_map(origin.spec, read_rows, std::move(found));
  map.origin = std::make_shared<const MapOrigin>(std::move(origin));
  add_workspaces(map, *tree);
  return map;
}

Map map_at(const Map& map, const Tree& tree) {
  discover::Discovered found = discover_in(tree, *map.origin->spec.discovery);
  throw_failures(tree, found.survey.unread);
  Map other = resolve_again(map, std::move(found));
  add_workspaces(other, tree);
  return other;
}

Map without_survey(const Map& map) {
  const discover::Discovered& whole = *map.discovered;
  discover::Discovered found = {
      whole.has_read_manifests, {}, whole.packages, whole.uses, whole.rules, whole.resolutions,
      whole.graph_files,        {}, whole.gap};
  for (discover::Resolution& resolution : found.resolutions) resolution.closures.reset();
  Map small = resolve_again(map, std::move(found));
  small.workspaces = map.workspaces;
  std::map<std::string_view, uint32_t> workspaces;  // By name, since the two differ in their retired units.
  for (const Unit& unit : map.units) {
    if (unit.workspace != 0) workspaces.emplace(unit.name, unit.workspace);
  }
  for (const UnitId unit : small.units.ids()) {
    if (const auto known = workspaces.find(small.units[unit].name); known != workspaces.end())
      small.units[unit].workspace = known->second;
  }
  return small;
}

void compare_discovery(Trees& trees, const Map& map, const Tree& head, Change& change, const Map* of_base) {
  // That selects everything, and the base may have had no such map.
  const auto is_own = [&](const ChangedPath& path) { return std::ranges::count(map.own_files, path.path) != 0; };
  if (!map.runs_everything.empty() || std::ranges::any_of(change.paths, is_own)) return;
  for (const git::Commit& commit : change.bases) {
    const std::shared_ptr<const Tree> tree = trees.of(commit.tree);
    std::optional<Map> loaded;
    try {
      if (of_base == nullptr) loaded = base_map(map, *tree);
    } catch (const Error& error) {
      if (error.exit() != Exit::bad_input) throw;
      select_everything_for("the packages of the base cannot be known: " + error.problems()[0].message, change.paths);
      continue;
    }
    add_consequences({loaded ? *loaded : *of_base, tree->files()}, {map, head.files()}, change.paths,
                     change.bases.size() == 1);
  }
}

}  // namespace ciplan::app
