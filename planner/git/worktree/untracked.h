// The paths of `git ls-files --others --exclude-standard`. Private to this folder.
#pragma once

#include <string>
#include <vector>

#include "git/objects/handles.h"

namespace ciplan::git {

// Files, symlinks, and the directories of nested repositories, in no particular order.
std::vector<std::string> find_untracked(const Repository& repository, git_index* index);

}  // namespace ciplan::git
