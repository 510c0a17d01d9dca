// Reads TOML into a `Value`. This is the only place for toml++.
#pragma once

#include "formats/value.h"
#include "support/error.h"

namespace ciplan {

// Takes TOML 1.0 and the looser inline tables of 1.1. Values and keys have places, tables are sorted by
// key, and numbers and dates are in a standard form. Throws an Error (bad input) with the place of a fault.
Value parse_toml(const SourceFile& file);

}  // namespace ciplan
