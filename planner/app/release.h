// Checks a release tag, or all the tags of a commit, and plans them.
#pragma once

#include <optional>
#include <string>

#include "app/plan.h"

namespace ciplan::app {

struct ReleaseRequest {
  std::optional<std::string> tag;            // It must exist, unless a head is named. Nothing for all the head's tags.
  std::optional<std::string> map_from = {};  // The revision with the map and the files that it reads.
  PlanOptions options = {};
};

// Throws an Error (refused) if the commit is not fit to release.
PlanResult release(const Location& location, const ReleaseRequest& request);

}  // namespace ciplan::app
