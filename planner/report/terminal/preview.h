// A plan for a person: a table of what runs and why, and its size against running everything.
#pragma once

#include <string>

#include "engine/plan/plan.h"
#include "report/terminal/text_page.h"

namespace ciplan {

// `subject` says what the change is. A reused artifact is said to come from an assumed baseline.
std::string preview_text(const Map& map, const Plan& plan, const Plan& everything, const std::string& subject,
                         const Screen& screen);

}  // namespace ciplan
