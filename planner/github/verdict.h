// The gate step of a workflow: judges a run by its plan, and records the result in the receipts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "github/gate.h"

namespace ciplan::github {

struct VerdictRequest {
  std::string plan_file;  // For either, "-" is standard input.
  std::string needs_file;
  GateRules rules = {};
};

struct Verdict {
  std::optional<GatePlan> plan;  // Nothing if its file is missing or empty, which is a fault.
  Needs needs;
  std::vector<Problem> faults;  // None if the gate passes.
};

Verdict judge_run(const VerdictRequest& request);

// Rewrites the file, whether or not the gate passes, unless there is no plan. Returns the warnings.
std::vector<Problem> record_receipts(const Verdict& verdict, const std::string& file, const std::string& run_id,
                                     const Context& context, int64_t now);

}  // namespace ciplan::github
