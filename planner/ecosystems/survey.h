// The packages of a repository, and their dependencies on each other, as the manifests tell them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

// A requirement that something in the repository meets.
struct LocalDependency {
  Requirement requirement;
  std::vector<size_t> projects = {};  // Several if they share the name. None if its path holds no package.
};

struct Project {
  Manifest manifest;
  bool is_package = false;
  std::optional<size_t> workspace = {};  // The project whose workspace it belongs to, which may be itself.
  std::vector<LocalDependency> dependencies = {};
};

struct Survey {
  std::vector<Project> projects;
  std::vector<std::string> passed_over;  // Manifests of fixtures, examples and vendored code.
};

struct SurveyOptions {
  std::vector<std::string> roots = {};  // Directories to read even if they look like fixtures.
  GlobList excluded = {};               // Manifests never to read.
};

// A manifest that cannot be read is still a project, with `errors`.
Survey survey_repository(const SourceTree& tree, const SurveyOptions& options = {});

// Whether it is the root of a workspace and no package, and every member can load what it depends on.
bool lends_dependencies(const Project& project);

// The lockfiles and settings beside the root of a workspace, which all its members depend on.
std::vector<std::string> workspace_files(const SourceTree& tree, const Manifest& root);

}  // namespace ciplan::ecosystems
