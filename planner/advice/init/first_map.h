// The first map of a repository, as `init` proposes it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ecosystems/survey.h"

namespace ciplan {

struct FirstMap {
  struct Dependency {
    ecosystems::Purpose purpose = ecosystems::Purpose::test;
    std::string_view guess = {};  // Why it is there, if nothing says so for certain.
  };

  // All the projects of one directory.
  struct Package {
    std::string root;
    std::string name = {};
    std::vector<size_t> projects = {};
    std::set<const ecosystems::Ecosystem*> ecosystems = {};
    bool builds_site = false;
    bool tests_prose = false;
    std::map<size_t, Dependency> depends = {};
    std::set<std::string> extra_paths = {};
    bool is_discovered = false;  // Its name is enough for a map with `discover`.
  };

  struct Rule {
    std::string comment;
    std::string key;  // match, inside or outside.
    std::vector<std::string> globs;
    std::string effect;
    std::vector<std::string> packages = {};
    bool skip_symlinks = false;
    std::vector<std::string> tasks = {};  // Selectors to run, in place of `effect`.
  };

  std::vector<Package> packages;  // Sorted by root.
  std::vector<Rule> rules = {};
  bool has_readme_class = false;
  std::vector<std::string> passed_over = {};

  // The package with the deepest root that holds the path.
  [[nodiscard]] std::optional<size_t> owner_of(std::string_view path) const;
};

// Throws an Error for a root that cannot be written in YAML.
FirstMap make_first_map(const ecosystems::SourceTree& tree, const ecosystems::Survey& survey);

}  // namespace ciplan
