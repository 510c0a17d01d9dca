// Finds what is waiting to be released at a commit.
#pragma once

#include <vector>

#include "cli/workspace.h"
#include "engine/release/pending.h"

namespace ciplan::cli {

struct FoundPending {
  std::vector<PendingRelease> releases;
  std::vector<Problem> warnings;
};

// What a shallow or partial clone cannot show to be unchanged is listed, with a warning.
FoundPending find_pending(const Workspace& workspace, const Map& map, const git::Commit& head);

}  // namespace ciplan::cli
