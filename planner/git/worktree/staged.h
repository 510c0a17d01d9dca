// What `git commit` would record.
#pragma once

#include <optional>
#include <string>

#include "git/repository.h"

namespace ciplan::git {

// The index as a tree, which can be read like any other for as long as the repository is open. It is kept in memory.
// `index_file` stands in for the repository's own, as when `git commit --all` runs a hook. A bare repository and an
// unresolved conflict are bad input.
ObjectId staged_tree(const Repository& repository, const std::optional<std::string>& index_file = {});

}  // namespace ciplan::git
