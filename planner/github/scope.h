// Decides what a workflow run must cover, and notes what the clone lacks to tell exactly.
#pragma once

#include <optional>
#include <string>

#include "app/plan.h"
#include "github/trigger.h"

namespace ciplan::github {

struct RunScope {
  app::Scope scope;
  std::string description = {};  // For the summary.
  bool uses_receipts = true;
};

// A scope that the request gives wins over the event. `tags_from` is a file that lists the remote's tags. `lack` is
// added to even if this throws, since a fetch may mend the failure.
RunScope find_run_scope(const app::Checkout& checkout, const Map& map, const git::Commit& head, const Trigger& trigger,
                        const app::PlanRequest& request, const std::optional<std::string>& tags_from, app::Lack& lack);

}  // namespace ciplan::github
