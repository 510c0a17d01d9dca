// The workflow that `init --workflow` writes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "advice/init/jobs.h"

namespace ciplan {

struct FirstWorkflow {
  std::string text;
  std::vector<std::string> unfinished;  // Jobs that fail until someone gives them a command.
};

// The map has a matrix for each of the jobs. Each of its other matrices gets an unfinished job. Throws an Error (bad
// input) for a directory whose name GitHub would take for an expression.
FirstWorkflow first_workflow(const Map& map, const std::vector<WorkspaceJob>& jobs, std::string_view default_branch);

}  // namespace ciplan
