// For the engine's tests, until they include app/steps/planning.h.
#pragma once

#include "app/steps/planning.h"

namespace ciplan::cli {
using app::fingerprints_of;  // NOLINT(misc-unused-using-decls)
}
