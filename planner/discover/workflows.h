// Which of a repository's GitHub workflows can affect the jobs that ciplan plans.
#pragma once

#include <string>
#include <vector>

#include "support/tree.h"

namespace ciplan::discover {

struct Workflows {
  std::vector<std::string> planning = {};  // They name ciplan, lead to a file that does, or are called by such a one.
  std::vector<std::string> unrelated = {};
  std::vector<std::string> unrelated_settings =
      {};  // Files at the top of .github that only unrelated workflows name, if any do.
};

// Before any workflow names ciplan, those that run on pull requests may come to, and are in neither list. Nor is a file
// that cannot be read.
Workflows classify_workflows(const Tree& tree);

}  // namespace ciplan::discover
