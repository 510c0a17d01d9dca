#pragma once

#include <optional>
#include <vector>

#include "support/error.h"
#include "support/value.h"

namespace ciplan {

// Reads the one document of a decoded file, with aliases and `<<` expanded. A scalar is a string
// unless it is a plain `true`, `false`, canonical integer or null. Throws an Error (bad input) for
// bad syntax, for what yaml-cpp would misread in silence, and past the limits of map/limits.h.
// Mistakes that leave the rest readable, such as a duplicate key, go to `mistakes` if that is given.
Value parse_yaml(const SourceFile& file, std::vector<Problem>* mistakes = nullptr);

// The two halves of the above, for the tests that hold them equal. See yaml_shortcut.h.
std::optional<Value> parse_yaml_by_shortcut(const SourceFile& file);
Value parse_yaml_by_library(const SourceFile& file, std::vector<Problem>* mistakes = nullptr);

}  // namespace ciplan
