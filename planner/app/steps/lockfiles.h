// What a workspace's lockfile, and the manifest that it records, say of each package. They are parsed only here, for a
// fingerprint or because they changed, and both ways go by the same digests.
#pragma once

#include "app/steps/changes.h"
#include "app/steps/snapshot.h"
#include "engine/plan/fingerprints.h"

namespace ciplan::app {

void add_lockfiles(const Map& map, Snapshot& snapshot, FingerprintBuilder& builder);

// Gives each such file among the changed paths a consequence for each package of which it says something else.
void compare_lockfiles(const Map& map, Snapshot& base, Snapshot& head, Change& change);

}  // namespace ciplan::app
