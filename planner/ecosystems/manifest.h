// What one directory declares to one package manager, as plain data. No name in it is resolved yet: discover/ does
// that. A reader never leaves out what it could not read, but says so in `errors` or `unknown_requirements`, and the
// package then depends on all that it could.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/reference.h"
#include "support/error.h"
#include "support/glob.h"
#include "support/sha256.h"

namespace ciplan::ecosystems {

struct Ecosystem;

// How sure it is that a requirement holds. All three select work, but `check` calls only a certain one an error.
enum class Certainty : uint8_t {
  possible,  // One of all that a computed or unreadable list could hold.
  likely,    // A sign points to it.
  certain,
};

// Something that a package needs: another package, by name or by path, or some files.
struct Requirement {
  enum class Form : uint8_t {
    package,
    files,  // It takes in the files at the path, and nothing that they depend on.
    code,   // It loads the files at the path, which need their own package.
  };

  std::string name;  // In the form in which its ecosystem compares names. Empty for a bare path.
  Purpose purpose = Purpose::build;
  std::string file = {};
  Place place = {};
  std::optional<std::string> path = {};  // From the top of the repository.
  bool in_workspace = false;             // The manifest says that the workspace provides it.
  std::string inherits = {};             // The key of the entry in its workspace's `inheritable` that it stands for.
  std::string of_extra = {};             // The optional extra that lists it.
  std::vector<std::string> extras = {};  // The extras that it asks for.
  Form form = Form::package;
  Certainty certainty = Certainty::certain;
  bool is_for_development = false;  // Whoever installs the package does not get this with it.
  Digest as_written = {};           // A digest of the entry's text, if members inherit it.
  std::string glob = {};            // From the top. If set, only the files at the path that match it are taken in.
  bool claims = false;              // Nothing else reads those files, so they do not count as unowned.
  std::string descriptor = {};      // By which a lockfile knows it, such as "zod@^3".
  bool is_import = false;           // It is an import path, which may start with a package's name.
};

// The directories that the root of a workspace lists as its members.
class Workspace {
 public:
  bool takes_all_below = false;  // A package below it is a member without being listed.

  // Patterns are relative to `directory`. Throws an Error, without a place, for a malformed one.
  void include(std::string_view directory, std::string_view pattern);
  void exclude(std::string_view directory, std::string_view pattern);

  // The last pattern that matches decides, but a directory that is included by its very name cannot be excluded.
  [[nodiscard]] bool includes(std::string_view directory) const;
  [[nodiscard]] bool excludes(std::string_view directory) const;

 private:
  void add_pattern(std::string_view directory, std::string_view pattern, bool includes);
  [[nodiscard]] std::optional<bool> decide(std::string_view directory) const;

  std::set<std::string, std::less<>> named_;
  std::vector<std::pair<Glob, bool>> patterns_;  // With whether each includes.
};

// A version that is written out, and not left to the build.
struct StatedVersion {
  std::string text;
  std::string file;
  Place place;  // Of its key.
};

// What the scripts for one step, such as the build, name in their commands.
struct Script {
  enum class Role : uint8_t { install, build, test, other };

  Role role;
  References references = {};
};

// Something that one member asks of a dependency and that the whole workspace then gets: a feature in Cargo, or a
// version in Go.
struct UnifiedRequest {
  std::string dependency;
  std::string value;
  bool is_passed_on = false;  // It is made only if the member itself is asked for something.
};

struct Manifest {
  const Ecosystem* ecosystem;
  std::string directory;
  std::string path = {};            // The main file, where there are several.
  bool is_package = false;          // Otherwise it holds settings, or is the root of a workspace and nothing else.
  std::string only_with_code = {};  // A glob. If set, it is a package only if one of its own files matches.
  std::string name = {};
  std::string short_name = {};               // For a map, where the name is unwieldy.
  std::vector<StatedVersion> versions = {};  // One from each of its files that has any.
  bool inherits_version = false;
  std::vector<Requirement> requirements = {};
  std::multimap<std::string, Requirement> redirects = {};  // Overrides, patches and replacements, by the name replaced.

  std::vector<UnifiedRequest> unified_requests = {};
  // The files of which only some entries concern it, such as a list of versions, each with a digest of those.
  std::map<std::string, Digest> partial_inputs = {};

  std::string_view tool = {};       // Of an opaque build.
  bool may_be_inner_build = false;  // Inside a package, it is likely a part of that one.

  std::optional<Purpose> unknown_requirements = {};  // Set if some could not be read: their strongest purpose.
  std::vector<Problem> why_unknown = {};             // These become warnings, unless a lockfile lists them.
  bool has_unknown_name = false;                     // So a requirement of any name may mean it.
  bool is_divided = false;                           // `Ecosystem::split` has made several packages of it.
  bool has_ambiguous_lockfile = false;               // Its lockfile cannot say which member gets which version.

  std::optional<Workspace> workspace = {};
  std::map<std::string, Requirement> inheritable = {};  // Entries that members take by key, as from a catalog.
  std::optional<StatedVersion> workspace_version = {};
  std::optional<std::string> workspace_directory = {};  // Where it says that its workspace is.

  std::vector<std::string> code = {};          // Globs for its code outside src/.
  std::vector<std::string> readmes = {};       // Files that go into the package's metadata.
  std::vector<std::string> entry_points = {};  // Files, or patterns of them, that it offers to others.
  std::vector<std::string> programs = {};      // The names of the commands that it installs.
  std::vector<Script> scripts = {};            // At most one of each role.
  References shipped = {};                     // Its own files that go into the package, whatever they are.
  bool links_program = false;                  // What it ships holds the code of all that it needs to build.
  bool builds_site = false;                    // Its prose is its source.
  bool tests_prose = false;                    // Its tests run the examples in its prose.

  std::vector<Problem> errors = {};    // A file could not be read: any of the above may be missing.
  std::vector<Problem> warnings = {};  // Something is declared in a way that cannot be read.
};

using ManifestsByDirectory = std::map<std::string, Manifest, std::less<>>;

// Notes a file that the tool would refuse.
void note_error(Manifest& manifest, const Error& error);

// Notes that some requirements cannot be read, as when a script computes them. The package then depends on all that it
// could, for that purpose.
void note_unknown_requirements(Manifest& manifest, Purpose purpose, Problem problem);

// Adds a requirement like `pattern` on a path or glob, written from `start`, if it leads out of the package and
// does not hold the package.
void add_outside_path(Manifest& manifest, std::string_view start, std::string_view written, Requirement pattern);

// Adds a guess that the package reads all that lies below the requirement's path, even if that holds the package
// itself.
void add_whole_folder(Manifest& manifest, Requirement requirement);

// The folder that holds all the matches of a glob, or a plain path as it is.
std::string_view before_wildcard(std::string_view glob);

// Where a path written in a manifest leads, with either kind of slash. Nothing if it leaves the repository.
std::optional<std::string> local_path(std::string_view directory, std::string_view written);

// Whether the text is a path that starts with `.` or `..`, as opposed to a name or a version.
bool is_relative_path(std::string_view written);

}  // namespace ciplan::ecosystems
