// Whether a clone can be expected to have every tag of its remotes.
#pragma once

#include <optional>
#include <string>

#include "git/repository.h"

namespace ciplan::git {

// A clause such as "this clone is shallow", or nothing.
std::optional<std::string> why_tags_may_lack(const Repository& repository);

}  // namespace ciplan::git
