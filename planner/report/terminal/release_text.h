// The lines, drift between them, and what is waiting to be released, for a person. Each text ends in a line feed.
#pragma once

#include <string>
#include <vector>

#include "engine/release/drift.h"
#include "engine/release/pending.h"
#include "map/model.h"

namespace ciplan {

std::string lines_listing(const Map& map);

// "SEVERITY: text"
std::string drift_line(const Map& map, const DriftFinding& finding);

// A line for each finding, and their counts.
std::string drift_listing(const Map& map, const DriftReport& report);

std::string pending_table(const Map& map, const std::vector<PendingRelease>& pending);

}  // namespace ciplan
