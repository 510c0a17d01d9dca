// All that is particular to one family of build tools. Each has a folder here, and no code outside that folder tells
// one from another.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ecosystems/manifest.h"
#include "support/tree.h"

namespace ciplan::ecosystems {

struct Commands;
struct CommandContext;
struct Lockfile;

struct LockfileFormat {
  std::string_view name;
  // Throws an Error if the text is not understood. Null if the format is not read, so that all of it concerns everyone.
  Lockfile (*read)(const SourceFile& file) = nullptr;
};

// A table in a workspace's file whose entries concern only the members that inherit them.
struct InheritedTable {
  std::string_view file;
  std::vector<std::string_view> keys;
};

// What a job must set up, each with the version that the repository asks for, or "latest".
using Tools = std::map<std::string, std::string>;

// Names that can be imported, each with the path that it stands for. A `*` in the path is the rest of the import.
using ImportNames = std::vector<std::pair<std::string, std::string>>;

using Folders = std::set<std::string, std::less<>>;

struct Ecosystem {
  using Names = std::vector<std::string>;

  std::string_view name;
  bool is_opaque =
      false;  // Its files are recognised and not read, so only the outermost folder of a tool is a package.

  // Manifests.
  bool (*wants)(const Tree& tree, std::string_view path) = nullptr;  // Whether the file is one of its manifests.
  // A fallback, such as a Dockerfile, makes a package only in a folder that is not one already. Of several, the first
  // ecosystem's counts.
  bool (*wants_as_fallback)(const Tree& tree, std::string_view path) = nullptr;
  // Fills in a manifest whose directory is set, and whose path is one of the files there that are wanted. Throws an
  // Error for a file that the tool would refuse.
  void (*read)(const Tree& tree, Manifest& manifest) = nullptr;
  // In place of `wants` and `read`, where a project cannot be read from its own file alone. A file that the tool would
  // refuse is among the `errors` of a manifest. The caller sets their `ecosystem`.
  ManifestsByDirectory (*read_all)(const Tree& tree) = nullptr;
  bool (*reads_with_manifest)(std::string_view name) = nullptr;  // Such a file is not searched as well.
  // The packages that lie in a manifest's folder and have no manifest of their own: its parts. It may stop being a
  // package itself. Each folder of `undivided` is at most one package.
  std::vector<Manifest> (*split)(const Tree& tree, Manifest& whole, const Folders& undivided) = nullptr;
  // Nothing if the directory would be no part.
  std::optional<std::string> (*name_of_part)(const Tree& tree, std::string_view directory) = nullptr;
  Names installed_folders = {};          // They hold copies of others' packages, which are never read.
  bool yields_to_outer_package = false;  // Its fallbacks make no package inside another, but for the top's.
  std::string_view installed_by = {};    // The other ecosystem whose workspaces its packages are members of.

  // How packages find each other.
  bool resolves_names = true;             // If not, only a path leads to a package of the repository.
  bool hoists_root_dependencies = false;  // Every member can load what the root of its workspace depends on.
  bool keeps_nested_apart = false;        // A package never builds another of its kind that lies inside it.
  bool redirects_third_parties = false;   // The root's redirects also hold for what the registry's packages require.
  bool names_all_inputs = false;          // Its builds can read only what their files name.

  // What the members of a workspace share. The globs start at its root.
  Names workspace_files = {};  // They concern the members, and no other package.
  Names shared_settings = {};  // The members' tools find these by looking upwards.
  std::vector<LockfileFormat> lockfiles = {};
  std::vector<InheritedTable> inherited_tables = {};
  bool unifies_all_third_parties = false;  // Any unified request may affect any member with a third party.

  // Source files.
  Names source_suffixes = {".c"};                     // The most usual one first.
  bool (*searches)(std::string_view path) = nullptr;  // Whether `references` is the reader for this file.
  References (*references)(const SourceFile& file) = nullptr;
  // The names by which the other members of its workspace can import a project without declaring it.
  ImportNames (*import_names)(const Tree& tree, const Manifest& manifest) = nullptr;

  // Globs below a package's root.
  bool has_test_folders = true;  // Whether test/ and tests/ hold only tests.
  Names own_tests = {};          // Tests in its own packages.
  Names test_files = {};         // Tests in any package.
  Names unshipped = {};          // Examples and scripts: as with tests, what they name does not reach dependents.
  Names not_compiled = {};       // What these import is never loaded.

  // For `ciplan run`. Each may throw an Error for a file that it cannot read.
  Tools (*tools)(const CommandContext& context) = nullptr;        // Of a workspace's root, or a package that has none.
  Commands (*commands)(const CommandContext& context) = nullptr;  // Of a package. Null if there is no convention.
  // Of a workspace's root. It is installed and built before any member, and tested whenever one is.
  Commands (*workspace_commands)(const CommandContext& context) = nullptr;
  // A glob for the processes that are the package manager: their first three words, each without its folders.
  std::string_view manager_processes = {};
  // Where that program runs other code too, as `java` does: globs for the manager's whole command lines.
  Names manager_lines = {"*"};
  // Where it can run tests inside its own process: a glob for the files that only a run of tests opens.
  std::string_view compiled_tests = {};
  Names variables_when_traced = {};  // NAME=VALUE.
};

// They last as long as the program, and their addresses ascend, so a pointer serves as an ordered id.
const std::vector<Ecosystem>& all_ecosystems();

// The one that stands for any folder whose build is not read.
const Ecosystem& ecosystem_of_unknown_builds();

// Whether the default rules take a file, or all that lies in a folder, for tests. The path starts at a package's root.
bool is_test_file(const Ecosystem& ecosystem, std::string_view below_root);
bool is_test_folder(const Ecosystem& ecosystem, std::string_view below_root);

// Whether some ecosystem reads a file of this name as a manifest or a lockfile.
bool is_read_with_manifest(std::string_view name);

// Whether the path lies in a folder where a package manager keeps copies of others' packages.
bool is_installed(std::string_view path);

// Makes the first of these files that the manifest's directory has its main file.
void choose_main_file(const Tree& tree, std::initializer_list<std::string_view> names, Manifest& manifest);

}  // namespace ciplan::ecosystems
