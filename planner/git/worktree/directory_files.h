// The files below a directory, in a commit or in the work tree. No blob is read, and no link is followed.
#pragma once

#include <functional>
#include <string_view>

#include "git/repository.h"
#include "support/file_versions.h"

namespace ciplan::git {

// The result is empty if the path is no directory.
using ListDirectory = std::function<FileVersions(std::string_view directory)>;

// Both keep a reference to the repository.
ListDirectory files_in_tree(const Repository& repository, const ObjectId& tree);

// The work tree is read at the first call. A file whose id cannot be told has one of zeros.
ListDirectory files_in_work_tree(const Repository& repository);

}  // namespace ciplan::git
