// git's hash, by Nettle, which is several times faster than libgit2's. Private to this folder.
#pragma once

#include <initializer_list>
#include <string_view>

#include "support/change.h"

namespace ciplan::git {

// Of the parts, one after another.
ObjectId sha1(std::initializer_list<std::string_view> parts);

}  // namespace ciplan::git
