// What `ciplan explain --json` prints. Unlike the text, it leaves nothing out of a list.
#pragma once

#include <string>

#include "engine/explain/explanation.h"

namespace ciplan {

// Throws an Error (bad input) if the tasks' chains have over a million links in all, or past `max_file_bytes`.
std::string explain_json(const ExplainedPlan& explained);

}  // namespace ciplan
