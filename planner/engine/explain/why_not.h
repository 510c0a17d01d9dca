// Why a task does not run, as what would have to change.
#pragma once

#include <vector>

#include "engine/explain/path_story.h"
#include "engine/plan/plan.h"

namespace ciplan {

// Each is enough to start the task: its inputs, the tasks that it needs, the rules that name it, the
// tasks that take it along, and what runs everything. No list in them is longer than `most`.
Steps triggers_of(const Map& map, TaskId task, size_t most);

// Changed paths of the task's own unit, or of one that it has an input from, that the rules classified
// as nothing that it reads.
Steps near_misses(const Map& map, Classifier& classifier, TaskId task, const ChangedPaths& changed);

}  // namespace ciplan
