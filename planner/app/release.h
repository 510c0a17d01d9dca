// Checks a release tag and plans it, at its own commit or at the location's head.
#pragma once

#include <string>

#include "app/plan.h"

namespace ciplan::app {

struct ReleaseRequest {
  std::string tag;  // It must exist, unless a head is named.
  PlanOptions options = {};
};

// Throws an Error (refused) if the commit is not fit to release.
PlanResult release(const Location& location, const ReleaseRequest& request);

}  // namespace ciplan::app
