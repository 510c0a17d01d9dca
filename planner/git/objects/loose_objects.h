// Reads loose objects ahead of libgit2, which in version 1.5 never returns from a truncated one.
// Private to this folder.
#pragma once

#include <git2.h>

#include <string>

namespace ciplan::git {

// Packs are tried first, then this reader. libgit2's own still serves to look up short ids.
constexpr int packed_priority = 3;
constexpr int loose_reader_priority = 2;

// For this directory of objects and its alternates.
void add_loose_reader(git_odb* database, const std::string& directory);

}  // namespace ciplan::git
