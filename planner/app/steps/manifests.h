// `discover.manifests`: the packages and rules that `init --pinned` would write, without a look at source files.
#pragma once

#include <string>
#include <vector>

#include "app/steps/snapshot.h"
#include "map/load/found.h"

namespace ciplan::app {

// As `CommitView::read_manifests`. A manifest that a partial clone lacks is a FilesNotFetched.
Found read_manifests(Snapshot& snapshot, const GlobList* where, std::vector<std::string> roots);

// Throws a FilesNotFetched with that blob, and with all the others that discovery is likely to want and not find.
[[noreturn]] void throw_lacking_manifests(Snapshot& snapshot, std::set<ObjectId> lacking,
                                          const git::NotFetched& absent);

}  // namespace ciplan::app
