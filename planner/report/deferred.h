// What a sample leaves out, in the words that every report uses.
#pragma once

#include <string>

#include "engine/plan/gate.h"
#include "engine/plan/plan.h"

namespace ciplan {

// A sentence for each later run to which some task runs are deferred, with their count. Empty for none.
std::string deferred_sentence(const GatePlan& plan);

// The same, by matrix. The names are not yet printable.
std::string deferred_sentence(const Map& map, const Plan& plan);

}  // namespace ciplan
