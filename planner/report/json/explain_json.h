// Explanations as JSON.
#pragma once

#include <string>

#include "engine/explain/explanation.h"

namespace ciplan {

std::string explain_json(const ExplainedPlan& explained);

}  // namespace ciplan
