// Writes the results of a run into the receipts.
#pragma once

#include <optional>
#include <string>

#include "engine/plan/gate.h"

namespace ciplan {

struct JudgedRun {
  std::string id;
  Moment now = {};
  bool is_first_attempt = true;
  bool tested_the_head = true;  // Otherwise its successes say nothing of the plan's fingerprints.
};

// Also drops what has expired. False if successes had to be left out because they cannot be dated.
bool settle_receipts(Receipts& receipts, const std::optional<GatePlan>& plan, const JobResults& results,
                     const JudgedRun& run);

}  // namespace ciplan
