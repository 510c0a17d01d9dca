// The only place for toml++.
#pragma once

#include "support/error.h"
#include "support/value.h"

namespace ciplan::manifests {

// Takes TOML 1.0 and the looser inline tables of 1.1. Values and keys have places, tables are sorted by
// key, and numbers and dates have no text. Throws an Error (bad input) with the place of a fault.
Value parse_toml(const SourceFile& file);

}  // namespace ciplan::manifests
