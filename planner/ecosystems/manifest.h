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

namespace ciplan::ecosystems {

struct Ecosystem;

// What a dependency is for: the kinds of a map. Each selects all the work of those before it.
enum class Purpose : uint8_t { test, runtime, build };

std::string_view name_of(Purpose purpose);

struct Requirement {
  std::string name;  // In the form in which its ecosystem compares names. Empty for a bare path.
  Purpose purpose = Purpose::build;
  std::string file = {};
  Place place = {};
  std::optional<std::string> path = {};  // From the top of the repository.
  bool in_workspace = false;             // The manifest says that the workspace provides it.
  bool inherited = false;                // It stands for the entry of this name in the workspace's `inheritable`.
  std::string of_extra = {};             // The optional extra that lists it.
  std::vector<std::string> extras = {};  // The extras that it asks for.
};

class Workspace {
 public:
  bool takes_all_below = false;  // A package below it is a member without being listed.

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

struct Manifest {
  const Ecosystem* ecosystem;
  std::string directory;
  std::string path = {};            // The main file, where there are several.
  bool is_package = false;          // Otherwise it holds settings, or is the root of a workspace and nothing else.
  std::string only_with_code = {};  // A glob. If set, it is a package only if one of its own files matches.
  std::string name = {};
  std::string short_name = {};  // For a map, where the name is unwieldy.
  std::vector<Requirement> requirements = {};
  std::map<std::string, std::string> redirects = {};  // Names that are taken from a path.

  std::optional<Workspace> workspace = {};
  std::map<std::string, Requirement> inheritable = {};
  std::optional<std::string> workspace_directory = {};  // Where it says that its workspace is.

  std::vector<std::string> code = {};          // Globs for its code outside src/.
  std::vector<std::string> readmes = {};       // Files that go into the package's metadata.
  std::vector<std::string> entry_points = {};  // Files, or patterns of them, that it offers to others.
  bool builds_site = false;                    // Its prose is its source.

  std::vector<Problem> errors = {};    // A file could not be read: any of the above may be missing.
  std::vector<Problem> warnings = {};  // Something is declared in a way that cannot be read.
};

// Where a path written in a manifest leads, with either kind of slash. Nothing if it leaves the repository.
std::optional<std::string> local_path(std::string_view directory, std::string_view written);

// Whether the text is a path that starts with `.` or `..`, as opposed to a name or a version.
bool is_relative_path(std::string_view written);

}  // namespace ciplan::ecosystems
