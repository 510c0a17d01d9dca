// The Gradle builds of a repository, and the projects that their settings give them.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ecosystems/gradle/settings.h"
#include "support/tree.h"

namespace ciplan::ecosystems::gradle {

struct Project {
  std::string path;  // Such as ":core:ui". A part that is computed is `*`.
  std::string directory;
  std::string build_file = {};  // Empty if it has none.
  size_t parent = 0;
  std::vector<size_t> children = {};
  bool is_listed = true;  // Otherwise only its folder suggests that it is a project.
};

struct Build {
  std::string root;
  std::string settings_file = {};  // Empty if it has none.
  std::string name = {};
  std::vector<Project> projects = {};  // The root's comes first.
  std::vector<Build*> included = {};   // With buildSrc.
  std::vector<Build*> includers = {};
  std::map<std::string, std::string, std::less<>> catalogs = {};  // Their files, by name.
  std::vector<Setting> named = {};                                // The paths and versions that its settings name.
  std::vector<Error> errors = {};
  std::optional<Problem> computed_projects = {};  // Why its projects are not known for sure.

  // The projects that a path may mean. It may have a `*`, and may start from the project `from`.
  [[nodiscard]] std::vector<size_t> find(const std::string& path, size_t from) const;

  // The one whose type-safe accessor the words start with, as in "core.uiKit.path".
  [[nodiscard]] std::optional<size_t> find_accessor(std::string_view words) const;

  std::multimap<std::string, size_t, std::less<>> by_path = {};
  std::map<std::string, size_t, std::less<>> by_accessor = {};
  std::vector<size_t> with_computed_paths = {};
};

// They point to each other.
std::deque<Build> find_builds(const Tree& tree);

}  // namespace ciplan::ecosystems::gradle
