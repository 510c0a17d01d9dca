// What one directory declares to one package manager, before any name is resolved.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"
#include "support/glob.h"

namespace ciplan::manifests {

enum class Ecosystem : uint8_t { python, npm, cargo, go };

// The kinds of dependency in a map. Each selects all the work of those before it.
enum class Need : uint8_t { test, runtime, build };

std::string_view name_of(Ecosystem ecosystem);
std::string_view name_of(Need need);

struct Requirement {
  std::string name;  // In the form in which its ecosystem compares names. Empty for a bare path.
  Need need = Need::build;
  std::string file = {};
  Place place = {};
  std::optional<std::string> path = {};  // From the top of the repository.
  bool in_workspace = false;             // The manifest says that the workspace provides it.
  std::string of_extra = {};             // Python: the extra that lists it.
  std::vector<std::string> extras = {};  // Python: the extras that it asks for.
};

class Workspace {
 public:
  // Patterns are relative to `directory`. Throws an Error, without a place, for a malformed one.
  void include(std::string_view directory, std::string_view pattern);
  void exclude(std::string_view directory, std::string_view pattern);

  // A directory that is included by its very name cannot be excluded.
  [[nodiscard]] bool includes(std::string_view directory) const;
  [[nodiscard]] bool excludes(std::string_view directory) const;

 private:
  std::set<std::string, std::less<>> named_;
  GlobList included_;
  GlobList excluded_;
};

enum class Role : uint8_t {
  none,  // Settings only, or the root of a workspace and nothing else.
  package,
  package_if_code  // The root of a workspace that is a package too if it has code of its own.
};

struct Manifest {
  Ecosystem ecosystem = Ecosystem::python;
  std::string directory;
  std::string path = {};  // The main file, where there are several.
  Role role = Role::none;
  std::string name = {};
  std::vector<Requirement> requirements = {};
  std::map<std::string, std::string> redirects = {};  // Names that are taken from a path.

  std::optional<Workspace> workspace = {};
  std::map<std::string, Requirement> inheritable = {};  // Cargo's [workspace.dependencies].
  std::optional<std::string> workspace_directory = {};  // Where a crate says that its workspace is.

  std::vector<std::string> readmes = {};       // Files that go into the package's metadata.
  std::vector<std::string> entry_points = {};  // Files, or patterns of them, that it offers to others.
  bool builds_site = false;                    // Its prose is its source.

  std::vector<std::string> groups = {};  // Python's dependency groups.
  bool uses_poetry = false;
  bool makes_wheel = true;

  std::vector<Problem> errors = {};    // A file could not be read: any of the above may be missing.
  std::vector<Problem> warnings = {};  // Something is declared in a way that cannot be read.
};

// Where a path written in a manifest leads, with either kind of slash. Nothing if it leaves the repository.
std::optional<std::string> local_path(std::string_view directory, std::string_view written);

// Whether the text is a path that starts with `.` or `..`, as opposed to a name or a version.
bool is_relative_path(std::string_view written);

}  // namespace ciplan::manifests
