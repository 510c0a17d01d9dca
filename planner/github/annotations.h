// Problems as the workflow commands that GitHub shows on a run's page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace ciplan::github {

// `severity` is "warning" or "error". GitHub shows ten of a kind, so with more, the tenth counts the
// rest, and those follow as plain lines of the log.
std::string annotations(const std::vector<Problem>& problems, std::string_view severity);

}  // namespace ciplan::github
