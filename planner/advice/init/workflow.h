// The workflow that `init --workflow` writes.
#pragma once

#include <string>
#include <string_view>

namespace ciplan {

// The example's workflow, for this default branch, with steps that run the commands in each package's `vars`.
std::string fit_workflow(std::string_view example, std::string_view default_branch);

}  // namespace ciplan
