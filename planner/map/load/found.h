// What `discover` finds in a commit, as plain data. A PackageId here is an index into `Found::packages`.
#pragma once

#include <string>
#include <vector>

#include "map/model.h"

namespace ciplan {

struct FoundPackage {
  std::string name;
  std::string root;
  std::string manager_name = {};
  std::vector<Dependency<PackageId>> depends = {};
  std::vector<std::string> extra_paths = {};
};

struct FoundRule {
  Rule rule;
  std::string file_class = {};  // If its effect is a class.
};

struct Found {
  std::vector<FoundPackage> packages;
  std::vector<FoundRule> rules;  // They come after the map's own.
  std::vector<ResolvedFile> files;
  std::vector<Problem> warnings;
};

}  // namespace ciplan
