// Shell commands that build and test a project on one of GitHub's Ubuntu runners. They run in its directory.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/survey.h"

namespace ciplan::ecosystems {

// Every job stands alone, so `setup` also installs or builds the packages that this one depends on.
struct Commands {
  std::vector<std::string> setup = {};
  std::vector<std::string> build = {};
  std::vector<std::string> test = {};
};

// What an ecosystem writes its commands from. The tree and the survey must outlive it.
class CommandContext {
 public:
  CommandContext(const SourceTree& tree, const Survey& survey);

  [[nodiscard]] const SourceTree& tree() const { return tree_; }
  [[nodiscard]] const Project& project(size_t index) const { return survey_.projects[index]; }
  [[nodiscard]] const Manifest& manifest(size_t index) const { return project(index).manifest; }

  // The root of its workspace, or else the project itself.
  [[nodiscard]] const Manifest& root_of(size_t index) const {
    return manifest(project(index).workspace.value_or(index));
  }
  [[nodiscard]] bool root_has(size_t index, std::string_view name) const;

  // From a project to a directory, as a word for the shell that starts with a dot: no name, and no option.
  [[nodiscard]] std::string path_to(size_t from, std::string_view path) const;

  // Of the same ecosystem, each after its own dependencies. The first step must be for at least `least`.
  [[nodiscard]] std::vector<size_t> dependencies(size_t index, Purpose least) const;

 private:
  const SourceTree& tree_;
  const Survey& survey_;
  std::vector<uint32_t> order_;
};

std::string shell_word(std::string_view text);

}  // namespace ciplan::ecosystems
