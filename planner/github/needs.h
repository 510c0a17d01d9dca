// GitHub's `needs` context, from which the gate learns how the jobs ended.
#pragma once

#include <string_view>

#include "engine/plan/gate.h"

namespace ciplan::github {

// Throws an Error (bad input) if the file holds anything else.
JobResults parse_needs(std::string_view file_name, std::string_view bytes);

}  // namespace ciplan::github
