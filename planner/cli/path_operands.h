// Paths as a person types them, turned into the change that editing them would be.
#pragma once

#include <string>
#include <vector>

#include "cli/workspace.h"
#include "support/change.h"

namespace ciplan::cli {

// From the top. It is read from the current directory if that is in the repository, unless it is found
// only from the top. Throws an Error (bad input) if it lies outside.
std::string path_from_top(const Workspace& workspace, const std::string& operand);

// Whether the operand names anything on disk, a broken link included.
bool operand_exists(const Workspace& workspace, const std::string& operand);

// A directory stands for its files. One with none, like a submodule, stands for whatever may come below it.
// Sorted, and without the links that lead to these paths.
ChangedPaths paths_of_operands(const Workspace& workspace, const std::vector<std::string>& operands);

}  // namespace ciplan::cli
