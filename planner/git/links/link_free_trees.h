// The trees that the index shows to hold no symlink, at any depth. The search for links passes them by, which
// spares it nearly every tree of a checkout. Private to this folder.
#pragma once

#include <string_view>

#include "git/objects/handles.h"

namespace ciplan::git {

// What an index file says. It is only a hint, so one that is damaged or of an unusual kind gives no trees.
TreeSet parse_link_free_trees(std::string_view index);

// The same for the repository's index, which is read once.
const TreeSet& link_free_trees(const Repository& repository);

}  // namespace ciplan::git
