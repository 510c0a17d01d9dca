// The output of cuda-python's compute_ci_plan.py, from a plan. Nothing else in ciplan knows that project.
#pragma once

#include <string>
#include <vector>

#include "compat/bindings_config.h"
#include "engine/plan/plan.h"
#include "formats/value.h"

namespace ciplan::compat {

// cuda-python's map with these lines and roots, and one matrix for each system in place of its own.
Map load_workplan_map(const SourceFile& map_file, const std::vector<BindingsRoot>& roots);

// Keys are sorted, as the script's are. Throws an Error (bad input) if the map lacks a task that the
// workplan reports on.
Value make_workplan(const Map& map, const Plan& plan, const std::vector<BindingsRoot>& roots,
                    const std::string& merge_base, const std::string& baseline_run);

// The workplan as the script prints it, and as it indents it for the step summary. Neither ends in a line feed.
std::string workplan_line(const Value& workplan);
std::string workplan_summary(const Value& workplan);

}  // namespace ciplan::compat
