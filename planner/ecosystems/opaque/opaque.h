// Builds whose files ciplan can recognise and cannot read, such as those of CMake and Bazel. The outermost folder of
// one is a package, whose requirements are unknown.
#pragma once

#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem opaque_ecosystem();

}  // namespace ciplan::ecosystems
