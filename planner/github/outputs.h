// A plan as a step's outputs.
#pragma once

#include <string>

#include "engine/plan/plan.h"

namespace ciplan::github {

// A job's outputs hold 1 MB in all, counted in UTF-16.
constexpr size_t max_output_characters = 500'000;

// The lines to add to GITHUB_OUTPUT. Throws an Error (bad input) if a matrix has too many jobs, or the
// outputs are too large: nothing is ever cut short.
std::string step_outputs(const Map& map, const Plan& plan, const std::string& plan_file);

}  // namespace ciplan::github
