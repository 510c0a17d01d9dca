// Writes the results of a run into the receipts, so that later plans can leave out what passed. The gate does this.
#pragma once

#include <optional>
#include <string>

#include "engine/plan/outcomes.h"

namespace ciplan {

struct JudgedRun {
  std::string id;
  Moment now = {};
  uint32_t attempt = 1;
  bool tested_the_head = true;  // Otherwise its successes say nothing of the plan's fingerprints.
  std::vector<ListedJob> jobs = {};
  bool gate_failed = false;  // Later plans look for such a run in the file, even if it had no job.
};

// Also drops what has expired. False if successes had to be left out because they cannot be dated.
bool settle_receipts(Receipts& receipts, const std::optional<GatePlan>& plan, const JobResults& results,
                     const JudgedRun& run);

}  // namespace ciplan
