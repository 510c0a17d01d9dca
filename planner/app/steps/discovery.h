// Where a map's `discover` meets the repository: in loading, and in a diff.
#pragma once

#include <string>
#include <vector>

#include "app/steps/changes.h"
#include "app/steps/snapshot.h"
#include "map/load/load.h"

namespace ciplan::app {

// Loads a map, which may discover in the snapshot. For `later_packages`, see `CommitView`.
Map load_discovering(const SourceFile& source, const RowsFiles& rows_files, Snapshot& snapshot,
                     std::vector<std::string> later_packages = {});

// Writes on the changed paths what follows from the differences between each base's packages and those of the map,
// which was loaded from `head`. A base is read only if a path changed that could make a difference.
void compare_discovery(const git::Repository& repository, const Map& map, Snapshot& head, Change& change);

}  // namespace ciplan::app
