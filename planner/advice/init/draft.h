// The first map of a repository, as `init` proposes it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ecosystems/survey.h"

namespace ciplan::manifests {

struct DraftDependency {
  Need need = Need::test;
  bool guessed = false;  // No manifest says so: the other package lies inside this one.
};

// All the projects of one directory.
struct DraftPackage {
  std::string root;
  std::string name = {};
  std::vector<size_t> projects = {};
  std::set<Ecosystem> ecosystems = {};
  bool builds_site = false;
  std::map<size_t, DraftDependency> depends = {};
  std::set<std::string> extra_paths = {};
  std::map<std::string, std::string> commands = {};  // setup, build and test, if there is to be a workflow.
};

struct DraftRule {
  std::string comment;
  std::string key;  // match, inside or outside.
  std::vector<std::string> globs;
  std::string effect;
  std::vector<std::string> packages = {};
  bool skip_symlinks = false;
};

struct Draft {
  std::vector<DraftPackage> packages;  // Sorted by root.
  std::vector<DraftRule> rules = {};
  bool has_readme_class = false;
  std::vector<std::string> passed_over = {};
  std::vector<Problem> warnings = {};

  // The package with the deepest root that holds the path.
  [[nodiscard]] std::optional<size_t> owner_of(std::string_view path) const;
};

// Reads the Rust and Go sources too, for the files that they embed. Throws an Error for a root that
// cannot be written in YAML.
Draft draft_map(const SourceTree& tree, const Survey& survey);

}  // namespace ciplan::manifests
