#include "run/unit_projects.h"

#include <algorithm>

#include "support/paths.h"

namespace ciplan::run {
namespace {

using ecosystems::Commands;
using ecosystems::Manifest;

Commands unknown_commands(const std::string& why) { return {.build = {.unknown = why}, .test = {.unknown = why}}; }

}  // namespace

UnitProjects::UnitProjects(const Map& map, const Tree& tree, const discover::Survey& survey)
    : tree_(tree), survey_(survey), by_unit_(map.units.size()) {
  std::multimap<std::string_view, UnitId> units;
  for (const UnitId unit : map.units.ids()) {
    if (const std::optional<std::string>& root = map.units[unit].root) units.emplace(*root, unit);
  }
  for (size_t index = 0; index < survey.projects.size(); ++index) {
    const discover::Project& found = survey.projects[index];
    if (discover::is_only_a_root(found.manifest)) continue;
    std::string_view directory = found.manifest.directory;
    if (map.repository && directory.empty() && (found.is_package || found.workspace == index))
      by_unit_[*map.repository].push_back(index);
    if (found.workspace) units_in_[*found.workspace];
    for (const discover::LocalDependency& dependency : found.dependencies) {
      const discover::Requirement& requirement = dependency.requirement;
      if (requirement.certainty == discover::Certainty::certain &&
          requirement.form == discover::Requirement::Form::package)
        required_.insert(dependency.projects.begin(), dependency.projects.end());
    }
    if (!found.is_package && (found.workspace != index || !units.contains(directory))) continue;
    if (found.workspace && found.workspace != index) members_[*found.workspace].push_back(&found.manifest);
    while (!directory.empty() && !units.contains(directory)) directory = parent_directory(directory);
    for (auto [at, last] = units.equal_range(directory); at != last; ++at) {
      by_unit_[at->second].push_back(index);
      owned_.insert(index);
      if (found.workspace) units_in_[*found.workspace].insert(at->second);
    }
  }
  note_inner_roots();
}

void UnitProjects::note_inner_roots() {
  for (const discover::Project& found : survey_.projects) {
    if (!found.is_package) continue;
    roots_[found.manifest.ecosystem].insert(found.manifest.directory);
    if (found.workspace) roots_[project(*found.workspace).manifest.ecosystem].insert(found.manifest.directory);
  }
  for (const std::string& path : survey_.passed_over) {
    // A manifest right in such a folder only holds settings for the package's own code.
    static const Glob own_code("**/{src,test,tests,__tests__,spec}/*");
    // Deeper among the tests, it still does not keep most runners from the tests beside it.
    static const Glob among_tests("**/{test,tests,__tests__,spec}/**");
    for (const ecosystems::Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
      if (!ecosystem.keeps_nested_apart && among_tests.matches(path)) continue;
      if (ecosystem.wants != nullptr && ecosystem.wants(tree_, path) && !own_code.matches(path))
        roots_[&ecosystem].insert(parent_directory(path));
    }
  }
}

std::vector<const Manifest*> UnitProjects::dependencies(size_t index) const {
  std::vector<size_t> reached = {index};
  std::set<size_t> seen = {index};
  std::vector<const Manifest*> manifests;
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const discover::LocalDependency& dependency : project(reached[next]).dependencies) {
      if (next > 0 && dependency.requirement.purpose == discover::Purpose::test) continue;
      if (dependency.requirement.certainty != discover::Certainty::certain) continue;
      for (const size_t target : dependency.projects) {
        const Manifest& manifest = project(target).manifest;
        if (manifest.ecosystem != project(index).manifest.ecosystem || !seen.insert(target).second) continue;
        reached.push_back(target);
        manifests.push_back(&manifest);
      }
    }
  }
  return manifests;
}

ecosystems::CommandContext UnitProjects::context(size_t index) const {
  static const std::vector<const Manifest*> no_members;
  const discover::Project& found = project(index);
  const auto members = found.workspace ? members_.find(*found.workspace) : members_.end();
  ecosystems::CommandContext context = {tree_, found.manifest,
                                        found.workspace ? &project(*found.workspace).manifest : nullptr,
                                        members != members_.end() ? members->second : no_members};
  context.dependencies = [this, index] { return dependencies(index); };
  const auto roots = roots_.find(found.manifest.ecosystem);
  if (roots == roots_.end()) return context;
  const std::string& directory = found.manifest.directory;
  const std::string prefix = directory.empty() ? "" : directory + '/';
  for (auto at = roots->second.upper_bound(prefix); at != roots->second.end() && at->starts_with(prefix); ++at) {
    std::string_view above = parent_directory(*at);
    while (above != directory && !roots->second.contains(above)) above = parent_directory(above);
    if (above == directory) context.inner_roots.push_back(*at);
  }
  return context;
}

ecosystems::Tools UnitProjects::tools(size_t root) const {
  const auto tools_of = project(root).manifest.ecosystem->tools;
  try {
    return tools_of != nullptr ? tools_of(context(root)) : ecosystems::Tools();
  } catch (const Error&) {
    return {};  // Its commands meet the same file, and say so.
  }
}

Commands UnitProjects::ask(size_t index, CommandsOf commands_of) const {
  const Manifest& manifest = project(index).manifest;
  if (!manifest.errors.empty()) return unknown_commands(concat(manifest.path, ": ", manifest.errors[0].message));
  try {
    return commands_of(context(index));
  } catch (const Error& error) {
    if (error.exit() != Exit::bad_input) throw;
    return unknown_commands(concat(error.problems()[0].file, ": ", error.problems()[0].message));
  }
}

bool UnitProjects::is_test_fixture(size_t index) const {
  const Manifest& manifest = project(index).manifest;
  if (required_.contains(index)) return false;
  for (std::string_view outer = parent_directory(manifest.directory); !outer.empty(); outer = parent_directory(outer)) {
    if (roots_.at(manifest.ecosystem).contains(outer) &&
        is_test_folder(*manifest.ecosystem, path_below(manifest.directory, outer)))
      return true;
  }
  return false;
}

Commands UnitProjects::commands(size_t project) const {
  const Manifest& manifest = survey_.projects[project].manifest;
  if (!survey_.projects[project].is_package) return workspace_commands(project);
  if (manifest.ecosystem->commands == nullptr) return unknown_commands("no command is known for " + manifest.path);
  Commands commands = ask(project, manifest.ecosystem->commands);
  // The tests around it build it, and may well expect that to fail.
  if (is_test_fixture(project)) commands.build.commands.clear();
  return commands;
}

Commands UnitProjects::workspace_commands(size_t workspace) const {
  const CommandsOf commands_of = project(workspace).manifest.ecosystem->workspace_commands;
  return commands_of != nullptr ? ask(workspace, commands_of) : Commands();
}

}  // namespace ciplan::run
