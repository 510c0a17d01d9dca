// What CI would do for the work in hand.
#pragma once

#include <vector>

#include "app/steps/local_plan.h"

namespace ciplan::app {

struct PreviewResult {
  Map map;
  LocalPlan local = {};
  Plan everything = {};             // What the plan is measured against.
  std::vector<Problem> drift = {};  // Warnings: `most_drift` findings, and a count of the rest.
};

PreviewResult preview(const Location& location, const LocalRequest& request, size_t most_drift);

}  // namespace ciplan::app
