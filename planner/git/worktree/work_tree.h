// Uncommitted work: the files as `git add --all` would stage them. Nothing is written, not even the index.
// Files outside a sparse checkout count as present. A bare repository is bad input.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/repository.h"
#include "support/change.h"

namespace ciplan::git {

// Sorted by path. No base is the empty tree. A submodule with edited files counts as changed.
ChangedPaths diff_work_tree(const Repository& repository, const std::optional<ObjectId>& base_tree);

// Tracked files that are not deleted, and untracked ones that are not ignored. Sorted. One that may differ from
// the index has no id.
std::vector<ListedFile> list_work_tree(const Repository& repository);

// The text of a symlink from that list, or from a commit's.
std::string read_link(const Repository& repository, const ListedFile& link);

}  // namespace ciplan::git
