// The plan for a commit, as CI asks for it.
#pragma once

#include <optional>
#include <string>

#include "app/steps/planning.h"

namespace ciplan::app {

// One of `base`, `paths_from`, `tag`, `all` and `full` gives the scope.
struct PlanRequest {
  std::optional<Base> base = {};
  std::optional<std::string> paths_from = {};  // A file; "-" is standard input.
  bool nul_separated = false;
  std::optional<std::string> tag = {};
  bool all = false;   // Everything, whatever has passed.
  bool full = false;  // Everything, less what has passed.
  PlanOptions options = {};
};

struct PlanResult {
  Map map;
  Plan plan = {};
};

PlanResult plan(const Location& location, const PlanRequest& request);

}  // namespace ciplan::app
