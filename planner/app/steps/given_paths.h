// Paths that are given, in a list or as operands, turned into the change that editing them would be.
#pragma once

#include <string>
#include <vector>

#include "app/steps/checkout.h"
#include "support/change.h"

namespace ciplan::app {

// Lines may be quoted as git quotes them. A path may be absolute if it is below `top`, and one that ends
// in a slash stands for everything below it. Throws an Error (bad input) for one outside the repository.
ChangedPaths parse_path_list(std::string_view name, std::string_view bytes, bool nul_separated, std::string_view top);

// An operand's path from the top. It is read from the current directory if that is in the repository, unless it is
// found only from the top. Throws an Error (bad input) if it lies outside.
std::string path_from_top(const Checkout& checkout, const std::string& operand);

// Whether the operand names anything on disk, a broken link included.
bool operand_exists(const Checkout& checkout, const std::string& operand);

// A directory stands for its files. One with none, like a submodule, stands for whatever may come below it.
// Sorted, and without the links that lead to these paths.
ChangedPaths paths_of_operands(const Checkout& checkout, const std::vector<std::string>& operands);

// A line that names nothing, but whose words look like paths, counts both as it is and as those. Returns the warning.
std::vector<Problem> add_joined_paths(ChangedPaths& paths, const std::function<bool(const std::string& path)>& exists);

}  // namespace ciplan::app
