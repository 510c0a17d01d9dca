// Drift between lines, for a person and as JSON. Both end in a line feed.
#pragma once

#include <string>
#include <vector>

#include "engine/drift.h"

namespace ciplan {

struct DriftReport {
  std::string base;  // Commit ids. The base is empty if the change is not known.
  std::string head;
  std::vector<DriftFinding> findings = {};
  std::vector<Problem> warnings = {};
};

// "SEVERITY: text"
std::string drift_line(const Map& map, const DriftFinding& finding);

// A line for each finding, and their counts.
std::string drift_listing(const Map& map, const DriftReport& report);

std::string drift_json(const Map& map, const DriftReport& report);

}  // namespace ciplan
