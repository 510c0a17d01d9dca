// For `ciplan check`: what is wrong or wasteful in a map that loads, judged by the paths of the repository's files.
#pragma once

#include <vector>

#include "map/model.h"
#include "support/change.h"

namespace ciplan {

struct Findings {
  std::vector<Problem> errors = {};  // Needed work could be skipped.
  std::vector<Problem> warnings = {};
};

// `files` are all the files of the repository, sorted by path.
Findings lint_map(const Map& map, const ChangedPaths& files);

}  // namespace ciplan
