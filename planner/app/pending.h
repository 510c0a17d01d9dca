// What is waiting to be released at the head.
#pragma once

#include <string>
#include <vector>

#include "app/steps/checkout.h"
#include "engine/release/pending.h"

namespace ciplan::app {

struct PendingResult {
  Map map;
  std::string head;
  std::vector<PendingRelease> releases = {};
  std::vector<Problem> warnings = {};
};

// What a shallow or partial clone cannot show to be unchanged is listed, with a warning.
PendingResult pending(const Location& location);

}  // namespace ciplan::app
