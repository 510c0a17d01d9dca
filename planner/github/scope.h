// Decides what a workflow run must cover, and notes what the clone lacks to tell exactly.
#pragma once

#include <optional>
#include <string>

#include "app/plan.h"
#include "github/trigger.h"

namespace ciplan::github {

// What a step is told about releases, beside a tag.
struct ReleaseInputs {
  bool all_tags = false;                      // Of the head.
  std::optional<std::string> map_from = {};   // A revision. It plays no part in a run that is no release.
  std::optional<std::string> tags_from = {};  // A file that lists the remote's tags.
};

// The commit that gives this run its map, if that is not the head.
std::optional<git::Commit> find_map_commit(const app::Checkout& checkout, const Trigger& trigger,
                                           const app::PlanRequest& request, const ReleaseInputs& inputs,
                                           app::FetchList& to_fetch);

struct RunScope {
  app::Scope scope;
  std::string description = {};  // For the summary.
  bool uses_receipts = true;
};

// A scope that the request gives wins over the event. `to_fetch` is added to even if this throws, since a fetch
// may mend the failure.
RunScope find_run_scope(const app::Checkout& checkout, const Map& map, const git::Commit& head, const Trigger& trigger,
                        const app::PlanRequest& request, const ReleaseInputs& inputs, app::FetchList& to_fetch);

}  // namespace ciplan::github
