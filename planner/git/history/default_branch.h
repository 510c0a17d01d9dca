// The branch that work is meant to be merged into, as far as this clone can tell without the network.
#pragma once

#include <optional>
#include <string>

#include "git/repository.h"

namespace ciplan::git {

struct Branch {
  std::string name;  // "origin/main"
  ObjectId tip;
};

// The branch that is checked out, even before its first commit. Nothing if HEAD is detached.
std::optional<std::string> current_branch(const Repository& repository);

// A remote's branch comes before a local one. Where a fork has both `origin` and `upstream`, it is the
// one that `head` parted from last.
std::optional<Branch> find_default_branch(const Repository& repository, const ObjectId& head);

// Without its remote, as a workflow names it. Failing that, the current branch, or "main".
std::string default_branch_name(const Repository& repository);

// The branch of this name on a remote, chosen in the same way.
std::optional<Branch> find_remote_branch(const Repository& repository, const std::string& name, const ObjectId& head);

}  // namespace ciplan::git
