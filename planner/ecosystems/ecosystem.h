// All that is particular to one family of package managers. Each has a folder here, and no code outside that folder
// tells one from another.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ecosystems/manifest.h"
#include "ecosystems/source_tree.h"
#include "ecosystems/tokens.h"

namespace ciplan::ecosystems {

struct Commands;
struct CommandContext;
struct Lockfile;

struct LockfileFormat {
  std::string_view name;
  // Throws an Error if the text is not understood.
  Lockfile (*read)(const SourceFile& file);
  // A quick test of whether a third party in the lockfile may lead back to a member. Null stands for yes.
  bool (*may_hide_edges)(const SourceTree& tree, const std::string& path) = nullptr;
};

// A part of a workspace's file whose whole effect shows in the lockfile.
struct LockedPart {
  std::string_view file;
  std::vector<std::string_view> keys;  // `*` is any key.
  bool only_text = false;              // Not if it is a table.
};

// Something that a source file names.
struct Reference {
  enum class Kind : uint8_t {
    name,      // An import by name, with `/` between its parts.
    code,      // An import by path, from the top. It may lack the file's suffix.
    embedded,  // A file that is compiled in, from the top.
    mention,   // A string that looks like a relative path, as written.
  };

  Kind kind;
  std::string target;
  size_t offset;
  Purpose purpose = Purpose::build;  // If the file is no test.
};

// Names that can be imported, each with the path that it stands for.
using ImportNames = std::vector<std::pair<std::string, std::string>>;

struct Ecosystem {
  using Names = std::vector<std::string>;

  std::string_view name;

  // Manifests.
  Names manifest_names;          // In one directory, the first of these is the main file.
  Names installed_folders = {};  // They hold copies of others' packages, whose manifests are never read.
  // Whether a file with a manifest's name belongs to some other tool.
  bool (*is_foreign)(const SourceTree& tree, std::string_view path) = nullptr;
  // Fills in a manifest whose directory and path are set. Throws an Error for a file that the package manager
  // would refuse.
  void (*read)(const SourceTree& tree, Manifest& manifest);

  // How packages find each other.
  bool resolves_names = true;            // If not, only a path leads to a package of the repository.
  bool lends_root_dependencies = false;  // Every member can load what the root of its workspace depends on.
  bool keeps_nested_apart = false;       // A package never builds another of its kind that lies inside it.
  bool redirects_third_parties = false;  // The root's redirects also hold for what the registry's packages require.
  Names workspace_files = {};            // What the members share, beside the root of their workspace.

  // Lockfiles.
  std::vector<LockfileFormat> lockfiles = {};
  std::vector<LockedPart> locked_parts = {};

  // Source files, which only `init` and `check` read.
  Names source_suffixes;  // The most usual one first.
  std::vector<Reference> (*references)(const SourceTree& tree, const SourceFile& file, const Manifest& manifest);
  // By which the other members of its workspace can import a project without declaring it.
  ImportNames (*import_names)(const SourceTree& tree, const Manifest& manifest) = nullptr;

  // Tests, as globs below a package's root.
  bool has_test_folders = true;  // Whether test/ and tests/ hold only tests.
  Names own_tests = {};          // In its own packages.
  Names test_files = {};         // In any package.

  Commands (*commands)(const CommandContext& context);
};

// They last as long as the program, and their addresses ascend, so a pointer serves as an ordered id.
const std::vector<Ecosystem>& all_ecosystems();

bool is_test_file(const Ecosystem& ecosystem, std::string_view below_root);

// Adds a mention if the token is a string that leads out of a folder.
void add_if_path(const Token& token, std::vector<Reference>& references);

}  // namespace ciplan::ecosystems
