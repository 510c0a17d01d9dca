// Explanations as text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "engine/explanation.h"
#include "report/text_page.h"

namespace ciplan {

struct ExplainedPlan {
  const Map& map;
  const Request& request;
  const Plan& plan;
  std::string subject;        // What the change is.
  std::vector<TaskId> tasks;  // Those asked about. With none, the changed paths are explained.
};

std::string explain_text(const ExplainedPlan& explained, const Screen& screen);
std::string explain_json(const ExplainedPlan& explained);

}  // namespace ciplan
