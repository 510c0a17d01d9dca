// A plan as Markdown, for a reviewer.
#pragma once

#include <string>
#include <vector>

#include "engine/plan/plan.h"

namespace ciplan {

constexpr size_t max_summary_bytes = size_t{1} << 20U;  // GitHub's limit for one step.

struct SummaryFacts {
  size_t possible_jobs = 0;
  std::string scope = {};               // Plain text, without a full stop: what was compared.
  std::string run_url = {};             // With a run's number added, a link to that run. Empty for no links.
  std::vector<std::string> notes = {};  // Plain text, shown after the warnings.
};

// Below the limit whatever the plan's size: each part that is cut says how much is left out.
std::string plan_summary(const Map& map, const Plan& plan, const SummaryFacts& facts);

}  // namespace ciplan
