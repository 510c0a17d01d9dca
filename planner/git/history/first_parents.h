// The commits of `git rev-list --first-parent`: what was pushed to a branch, one step at a time.
#pragma once

#include <optional>
#include <vector>

#include "git/repository.h"

namespace ciplan::git {

struct FirstParents {
  std::vector<Commit> commits;        // Oldest first.
  std::optional<Commit> before = {};  // The first one's parent. Absent if that one is a root.
  bool cut_off = false;               // `before` belongs to the range too, but a shallow clone lacks its parent.
};

// From `tip` back to, and without, the first commit that `excluded` can reach.
FirstParents first_parents(const Repository& repository, const std::optional<ObjectId>& excluded, const ObjectId& tip);

}  // namespace ciplan::git
