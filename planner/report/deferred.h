// What a sample leaves out, in the words that every report uses.
#pragma once

#include <string>

#include "engine/plan/plan.h"

namespace ciplan {

// A sentence, with `detail` after the count. Empty for none.
std::string deferred_sentence(size_t task_runs, std::string_view detail = {});

// The same, by matrix. The names are not yet printable.
std::string deferred_sentence(const Map& map, const Plan& plan);

}  // namespace ciplan
