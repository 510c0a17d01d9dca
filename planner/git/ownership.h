// git's rules for repositories of another user. libgit2's own check knows neither `*` nor `dir/*`, and
// its message misleads.
#pragma once

#include <string>
#include <vector>

#include "git/repository.h"

namespace ciplan::git {

// Whether a file of this owner is the user's. Under sudo, root also has those of the user who called it.
bool counts_as_own(const std::string& owner, const Trust& trust);

// Whether these values of safe.directory, in the order they were set, allow a directory (a real path).
bool is_safe_directory(const std::string& directory, const std::vector<std::string>& values);

// Throws unless the user owns the repository or has declared it safe. `top` is the top of the work
// tree, or the git directory when there is none.
void check_ownership(const std::string& top, const std::string& git_directory, const Trust& trust);

}  // namespace ciplan::git
