// Did all that was planned pass? GitHub counts a skipped job as passed, so it cannot tell by itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/plan/receipts.h"
#include "github/event.h"
#include "github/gate_input.h"
#include "support/error.h"

namespace ciplan::github {

struct GateRules {
  bool allow_reduced = false;
  std::vector<std::string> required_outputs = {};  // Each is "JOB.NAME".
};

// Every reason to fail; none if the gate passes. Without a plan it always fails.
std::vector<Problem> find_gate_faults(const std::optional<GatePlan>& plan, const Needs& needs, const GateRules& rules);

// Why this run's successes say nothing of the plan's fingerprints, or "" if they do.
std::string why_no_receipts(const GatePlan& plan, const Context& context);

// Adds what succeeded, if there is a run id, and removes what failed and what has expired. A matrix that
// was cancelled or skipped changes nothing.
void settle_receipts(Receipts& receipts, const GatePlan& plan, const Needs& needs,
                     const std::optional<std::string>& run_id, int64_t now);

}  // namespace ciplan::github
