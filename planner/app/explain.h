// The local plan behind a question about tasks or paths.
#pragma once

#include <string>
#include <vector>

#include "app/steps/local_plan.h"

namespace ciplan::app {

struct ExplainRequest {
  std::vector<std::string> operands = {};  // Tasks, selectors or packages to ask about; paths to take as the change.
  LocalRequest local = {};
};

struct ExplainResult {
  Map map;
  LocalPlan local = {};
  std::vector<TaskId> tasks = {};  // Those asked about, each once. Of a release, all, if none is named.
};

ExplainResult explain(const Location& location, const ExplainRequest& request);

}  // namespace ciplan::app
