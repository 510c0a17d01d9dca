// Why a task runs on some rows of a sampled matrix, and not on the others.
#pragma once

#include "engine/explain/path_story.h"
#include "engine/plan/plan.h"

namespace ciplan {

// A step for each row that runs, then for each that is deferred. Empty if no sample concerns the task.
Steps row_steps(const Map& map, const PlannedTask& planned);

}  // namespace ciplan
