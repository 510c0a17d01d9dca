// How large a map may be. The map reference states each of these.
#pragma once

#include "formats/limits.h"

namespace ciplan::limits {

constexpr size_t rows = 10'000;
constexpr size_t tasks = 250'000;
constexpr size_t task_rows = 2'000'000;
constexpr size_t job_bytes = size_t{192} << 20U;  // Of a full plan.
constexpr size_t steps = 50'000'000;              // Steps taken to resolve references, selectors and filters.

}  // namespace ciplan::limits
