// A diff of only some files and directories, for when each of many packages is compared with a commit of its own.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "git/repository.h"
#include "support/change.h"
#include "support/file_versions.h"

namespace ciplan::app {

// Nothing if only the whole diff can tell: a symlink is involved, or one of the paths is absent on one side or changed
// its type. `head_files` are all those of the head.
std::optional<ChangedPaths> diff_paths(const git::Repository& repository, const ObjectId& base_tree,
                                       const ObjectId& head_tree, const FileVersions& head_files,
                                       const std::set<std::string>& wanted_paths);

}  // namespace ciplan::app
