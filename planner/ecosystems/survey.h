// The packages of a repository, and their dependencies on each other.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

// A requirement that something in the repository meets.
struct LocalDependency {
  Requirement requirement;
  // Several if they share the name, or if any may be meant. With none, it is on the files at the requirement's path.
  std::vector<size_t> projects = {};
};

// One directory's manifest for one ecosystem, in its place among the others.
struct Project {
  Manifest manifest;
  bool is_package = false;
  std::optional<size_t> workspace = {};  // The root of the nearest workspace that it belongs to, which may be itself.
  size_t installer = 0;  // The project whose lockfile lists it. Without a lockfile: its workspace, or itself.
  std::vector<LocalDependency> dependencies = {};
};

struct Survey {
  std::vector<Project> projects;
  std::vector<std::string> passed_over;  // Manifests of fixtures, examples and vendored code.
};

struct SurveyOptions {
  std::vector<std::string> roots = {};  // Directories to read even if they look like fixtures.
  GlobList excluded = {};               // Manifests never to read.
  // Whether to read every source file too, for imports and embedded files. That is too slow for a plan.
  bool reads_sources = true;
};

// A manifest that cannot be read is still a project, with `errors`. An edge that cannot be known is never left out: it
// is there with a lower `certainty`. A lockfile is read only where it may hold an edge that no manifest has.
Survey survey_repository(const SourceTree& tree, const SurveyOptions& options = {});

// Whether it is the root of a workspace and no package, and every member can load what it depends on.
bool lends_dependencies(const Project& project);

// The lockfiles and settings beside the root of a workspace, which all its members depend on.
std::vector<std::string> workspace_files(const SourceTree& tree, const Manifest& root);

// The packages that those files can reach: its members, and those of its ecosystem that lie below it.
std::vector<size_t> packages_sharing(const Survey& survey, size_t root);

// Finds projects by directory. The projects must outlive it.
class ProjectIndex {
 public:
  explicit ProjectIndex(const std::vector<Project>& projects);

  // The ecosystem's own project in that directory, or else any other's.
  [[nodiscard]] std::vector<size_t> at(std::string_view directory, const Ecosystem* ecosystem) const;

  [[nodiscard]] std::vector<size_t> packages_within(std::string_view directory) const;

  // The packages of the deepest directory that has any and holds the path.
  [[nodiscard]] std::vector<size_t> holding(std::string_view path) const;

 private:
  const std::vector<Project>& projects_;
  std::map<std::string_view, std::vector<size_t>> by_directory_;
};

}  // namespace ciplan::ecosystems
