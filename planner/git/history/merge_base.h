// Merge bases that are proved. In a shallow clone git and libgit2 can name a wrong one, which drops changes.
#pragma once

#include <vector>

#include "git/repository.h"

namespace ciplan::git {

struct MergeBases {
  // Newest first. Empty if the histories are unrelated, or if `cut_off` is set.
  std::vector<ObjectId> commits;
  bool cut_off = false;  // The answer depends on commits that have not been fetched.
};

// Every best common ancestor, whatever the commits' dates. A shallow clone may add a common ancestor
// that only the absent history would show to be redundant.
MergeBases find_merge_bases(const Repository& repository, const ObjectId& one, const ObjectId& other);

}  // namespace ciplan::git
