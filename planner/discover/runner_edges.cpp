// Resolves the names in the files of Nx, Turborepo and moon.
#include <algorithm>

#include "discover/link.h"
#include "ecosystems/task_runners.h"
#include "support/paths.h"

namespace ciplan::discover {
namespace {

struct RunnerEdges {
  size_t project;
  std::string path;
  std::shared_ptr<const ecosystems::RunnerFile> file;
};

std::vector<RunnerEdges> read_runner_files(const Tree& tree, std::vector<Project>& projects) {
  std::vector<RunnerEdges> files;
  for (size_t index = 0; index < projects.size(); ++index) {
    Manifest& manifest = projects[index].manifest;
    for (const std::string_view name : ecosystems::runner_file_names()) {
      std::string path = join_path(manifest.directory, name);
      if (!tree.has(path) || !manifest.errors.empty()) continue;
      try {
        files.push_back({index, path, tree.parsed(path, ecosystems::read_runner_file)});
      } catch (const Error& error) {
        note_unknown_requirements(manifest, Purpose::build, error.problems().front());
      }
    }
  }
  return files;
}

// A runner knows a package by the name in its own file, by its manifest's, or else by its folder's.
class RunnerNames {
 public:
  RunnerNames(const std::vector<Project>& projects, const std::vector<RunnerEdges>& files) {
    for (const RunnerEdges& each : files) {
      if (projects[each.project].is_package) names_.emplace(each.file->name, each.project);
    }
    for (size_t index = 0; index < projects.size(); ++index) {
      if (!projects[index].is_package) continue;
      names_.emplace(projects[index].manifest.name, index);
      folders_.emplace(file_name(projects[index].manifest.directory), index);
    }
  }

  [[nodiscard]] std::set<size_t> find(const std::string& name) const {
    std::set<size_t> found;
    const size_t star = name.find('*');
    const std::string_view start = std::string_view(name).substr(0, star);
    for (const auto* names : {&names_, &folders_}) {
      for (auto at = names->lower_bound(start); at != names->end() && at->first.starts_with(start); ++at) {
        if (star == std::string::npos && at->first != name) break;
        found.insert(at->second);
      }
      if (!found.empty() && star == std::string::npos) break;
    }
    return found;
  }

 private:
  std::multimap<std::string_view, size_t> names_;
  std::multimap<std::string_view, size_t> folders_;
};

}  // namespace

std::vector<std::vector<LocalDependency>> read_runner_edges(const Tree& tree, Survey& survey) {
  std::vector<std::vector<LocalDependency>> found(survey.projects.size());
  const std::vector<RunnerEdges> files = read_runner_files(tree, survey.projects);
  if (std::ranges::all_of(files, [](const RunnerEdges& each) { return each.file->edges.empty(); })) return found;
  const RunnerNames names(survey.projects, files);
  for (const auto& [project, path, file] : files) {
    for (const ecosystems::RunnerFile::Edge& edge : file->edges) {
      std::set<size_t> users = edge.from.empty() ? std::set{project} : names.find(edge.from);
      if (edge.from.empty() && survey.projects[project].manifest.workspace && file_name(path).starts_with("turbo.")) {
        for (const size_t member : packages_sharing(survey, project)) users.insert(member);
      }
      const std::set<size_t> targets = names.find(edge.to);
      const Requirement requirement = {.name = edge.to, .file = path, .place = edge.place, .is_for_development = true};
      for (const size_t user : users) found[user].push_back({requirement, {targets.begin(), targets.end()}});
    }
  }
  return found;
}

}  // namespace ciplan::discover
