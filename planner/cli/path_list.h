// The input of --paths-from.
#pragma once

#include <string_view>

#include "support/change.h"

namespace ciplan::cli {

// Lines may be quoted as git quotes them. A path may be absolute if it is below `top`, and one that ends
// in a slash stands for everything below it. Throws an Error (bad input) for one outside the repository.
ChangedPaths parse_path_list(std::string_view name, std::string_view bytes, bool nul_separated, std::string_view top);

}  // namespace ciplan::cli
