// What `ciplan explain` prints for a person. Long lists are shortened unless the screen is `in_full`.
#pragma once

#include <string>

#include "engine/explain/explanation.h"
#include "report/terminal/text_page.h"

namespace ciplan {

std::string explain_text(const ExplainedPlan& explained, const Screen& screen);

}  // namespace ciplan
