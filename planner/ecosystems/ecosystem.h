// All that is particular to one family of package managers. Each has a folder here, and no code outside that folder
// tells one from another.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/manifest.h"
#include "ecosystems/source_tree.h"

namespace ciplan::ecosystems {

struct Commands;
class CommandContext;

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
  Names workspace_files = {};            // What the members share, beside the root of their workspace.

  // Source files.
  std::string_view source_suffix;  // The most usual one.
  std::vector<Requirement> (*imports)(const SourceFile& file, std::string_view below_root) = nullptr;
  std::vector<std::string> (*embedded_files)(const SourceTree& tree, const SourceFile& file,
                                             std::string_view root) = nullptr;

  // Tests, as globs below a package's root.
  bool has_test_folders = true;  // Whether test/ and tests/ hold only tests.
  Names own_tests = {};          // In its own packages.
  Names test_files = {};         // In any package.

  Commands (*commands)(const CommandContext& context, size_t project);
};

// They last as long as the program, and their addresses ascend, so a pointer serves as an ordered id.
const std::vector<Ecosystem>& all_ecosystems();

}  // namespace ciplan::ecosystems
