// What a job hands to a package manager.
#pragma once

#include "engine/plan/plan.h"
#include "formats/json_output.h"

namespace ciplan {

// Adds `roots` and `names` to a job's `ciplan` field: for each task name, a list in dependency order. `roots` is left
// out under `per: task`, where the job has `root`, and `names` unless discovery knows all of them.
void add_job_packages(Json& own, const Map& map, JobPer per, const Job& job);

}  // namespace ciplan
