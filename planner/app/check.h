// Checks the map against the files and manifests in the work tree.
#pragma once

#include <string>

#include "advice/check/lint.h"
#include "app/steps/checkout.h"

namespace ciplan::app {

struct CheckResult {
  std::string map_name;
  Findings findings;
  size_t packages = 0;
  size_t files = 0;
  size_t manifests = 0;  // Those that could be read.
  size_t unread_manifests = 0;
};

CheckResult check(const Location& location);

}  // namespace ciplan::app
