// How a package is installed, built and tested, as data. Only `ciplan run` starts any of it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

struct Command {
  std::string directory;           // From the top of the repository.
  std::vector<std::string> words;  // The program and its arguments. No shell reads them.
  std::map<std::string, std::string> environment = {};

  // Packages whose commands are otherwise equal may share one call, with each one's `listed` after the words. The tool
  // must then take them in the right order itself.
  std::vector<std::string> listed = {};
  std::vector<std::string> after_list = {};

  std::optional<int> status_without_tests = {};  // How the tool says that it found no test, where that is no failure.
};

// With no command there is nothing to do, as in a package without tests.
struct Work {
  std::vector<Command> commands = {};
  std::string unknown = {};     // Why the work cannot be done, if there is some and no command is known for it.
  bool shows_no_tests = false;  // The commands run all the same, since only the tool can be sure.
};

// Equal commands run once, whoever gives them.
struct Commands {
  std::vector<Command> install = {};  // They change no tracked file.
  Work build = {};
  Work test = {};
  bool needs_builds = false;  // The tool does not build the package's dependencies, or the package before its tests.
};

// What an ecosystem works out tools and commands from.
struct CommandContext {
  const Tree& tree;
  const Manifest& manifest;
  const Manifest* workspace;                    // Its root. Null without one.
  const std::vector<const Manifest*>& members;  // Of that workspace.

  // The folders below it that are other packages, or were passed over as fixtures. Sorted, and none inside another.
  std::vector<std::string_view> inner_roots = {};

  // Those of its own ecosystem, direct or not. The walk is costly in a large workspace.
  std::function<std::vector<const Manifest*>()> dependencies = {};

  // The root of its workspace, or else the manifest itself.
  [[nodiscard]] const Manifest& root() const { return workspace != nullptr ? *workspace : manifest; }
  [[nodiscard]] bool is_root() const { return &root() == &manifest; }
  [[nodiscard]] bool root_has(std::string_view name) const;
  [[nodiscard]] std::string path_in_root(std::string_view name) const;

  // Its files outside the inner roots that match, from its own directory.
  [[nodiscard]] std::vector<std::string_view> package_files(const Glob& glob) const;
};

// The way from one directory to a path, as an argument that is no option: ".", "./libs/core" or "../core".
std::string path_argument(std::string_view directory, std::string_view path);

// Whether no tool would take any of its characters for a pattern.
bool is_plain_path(std::string_view path);

}  // namespace ciplan::ecosystems
