// The lines, drift between them, and what is waiting to be released, as schemas/ describes them. Each text ends in a
// line feed.
#pragma once

#include <string>

#include "engine/release/drift.h"
#include "engine/release/pending.h"

namespace ciplan {

std::string lines_json(const Map& map);

std::string drift_json(const Map& map, const DriftReport& report);

std::string pending_json(const Map& map, const std::vector<PendingRelease>& pending, std::string_view head,
                         const std::vector<Problem>& warnings);

}  // namespace ciplan
