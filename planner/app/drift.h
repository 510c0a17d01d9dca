// Changes made on one release line and not on its siblings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/steps/changes.h"
#include "engine/plan/plan.h"
#include "engine/release/drift.h"

namespace ciplan::app {

struct DriftRequest {
  Base base;
  bool strict = false;  // Any finding refuses, and a change that cannot be known is an Error.
  bool patch = false;   // This too needs the change.
};

struct DriftResult {
  Map map;
  DriftReport report = {};
  std::vector<DriftFinding> refusals = {};  // The findings that fail the check.
  std::string patch = {};                   // The change, rewritten for the sibling roots.
  std::vector<Problem> left_out = {};       // Of the patch.
};

DriftResult drift(const Location& location, const DriftRequest& request);

// The findings alone. Only object ids are needed, and nothing is read unless a package has several roots. Without a
// base only `shared` is checked. A tree that a partial clone lacks is git::NotFetched.
std::vector<DriftFinding> find_drift(const git::Repository& repository, const Map& map,
                                     const std::optional<ObjectId>& base_tree, const git::Commit& head,
                                     HeadFiles files = HeadFiles::committed);

// The files under `shared` that are not the same on every line. Nothing is read if the map shares none.
std::vector<DriftFinding> find_shared_drift(const git::Repository& repository, const Map& map, const git::Commit& head);

// Adds each such file to the faults of the plan, with a warning. A clone that lacks the trees to compare is a fault
// too.
void add_shared_faults(const git::Repository& repository, const Map& map, const git::Commit& head, Plan& plan);

}  // namespace ciplan::app
