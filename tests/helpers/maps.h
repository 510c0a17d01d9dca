// Maps and plans for tests that need no repository.
#pragma once

#include <string>
#include <vector>

#include "engine/plan/plan.h"

namespace ciplan::testing {

using Names = std::vector<std::string>;

// Loads the text as ciplan.yml, with "version: 1\n" put before it. `rows` is the text of every rows file.
Map map_of(const std::string& text, const std::string& rows = {});

// The problems of a bad map, each as "LINE:COLUMN message | hint", one to a line. Lines count the added one.
std::string mistakes_of(const std::string& text, const std::string& rows = {});

ChangedPaths files(const Names& paths);

// The ids of the tasks with this action, in the plan's order, with blanks between.
std::string ids(const Map& map, const Plan& plan, Action action = Action::run);

// `ids` of the tasks that run when these files change.
std::string runs(const Map& map, const Names& paths);

// Throws if the task is not in the plan.
const PlannedTask& planned(const Map& map, const Plan& plan, const std::string& id);

// The content of a file of this project.
std::string project_file(const std::string& path);

}  // namespace ciplan::testing
