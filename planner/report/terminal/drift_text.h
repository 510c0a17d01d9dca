// Drift between lines, for a person. Each text ends in a line feed.
#pragma once

#include <string>
#include <vector>

#include "engine/release/drift.h"

namespace ciplan {

// "SEVERITY: text"
std::string drift_line(const Map& map, const DriftFinding& finding);

// A line for each finding, and their counts.
std::string drift_listing(const Map& map, const DriftReport& report);

}  // namespace ciplan
