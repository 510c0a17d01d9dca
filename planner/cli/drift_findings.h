// Drift in a repository. Only object ids are needed, and nothing is read unless a package has several
// roots. `severity_of` and `drift_text` are in engine/drift.h.
#pragma once

#include <optional>
#include <vector>

#include "engine/release/drift.h"
#include "git/repository.h"

namespace ciplan::cli {

// Without a base only `shared` is checked. A tree that a partial clone lacks is git::NotFetched.
std::vector<DriftFinding> find_drift(const git::Repository& repository, const Map& map,
                                     const std::optional<ObjectId>& base_tree, const ObjectId& head_tree);

// The same, with uncommitted work as the head.
std::vector<DriftFinding> find_drift_in_work_tree(const git::Repository& repository, const Map& map,
                                                  const std::optional<ObjectId>& base_tree);

}  // namespace ciplan::cli
