// What git reads in place of what is stored, and libgit2 does not: `git replace`, and grafts. Private to this folder.
#pragma once

#include "git/objects/handles.h"

namespace ciplan::git {

// No replace refs if core.useReplaceRefs or GIT_NO_REPLACE_OBJECTS turns them off, or they are in a reftable.
Replacements read_replacements(const Repository& repository);

// The object whose content stands for this one: most often, itself.
ObjectId replacement_of(const Repository& repository, const ObjectId& id);

}  // namespace ciplan::git
