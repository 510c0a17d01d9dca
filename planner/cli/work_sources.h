// The work tree, as `init` and `check` read it.
#pragma once

#include <string>
#include <vector>

#include "ecosystems/source_tree.h"
#include "git/repository.h"

namespace ciplan::cli {

// Reads from disk, and from HEAD what a sparse checkout left out. The repository must outlive the result.
manifests::SourceTree work_sources(const git::Repository& repository, std::vector<std::string> paths);

}  // namespace ciplan::cli
