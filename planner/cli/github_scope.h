// Decides what a workflow run must cover, and notes what the clone lacks to tell exactly.
#pragma once

#include <set>
#include <string>

#include "cli/planning.h"
#include "github/event.h"

namespace ciplan::cli {

// The lines of --lacking: "commit ID", "object ID", "branch NAME", "history ID ID" and "tags".
using Wants = std::set<std::string>;

struct RunScope {
  std::string description = {};  // For the summary.
  bool uses_receipts = true;
};

// --base, --since, --tag and --all win over the event.
RunScope select_run_scope(const Arguments& arguments, const github::Event& event, const Workspace& workspace,
                          const Map& map, const git::Commit& head, Planning& planning, Wants& wants);

}  // namespace ciplan::cli
