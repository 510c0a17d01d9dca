// How large a map may be. The map reference states each of these.
#pragma once

#include <cstddef>

namespace ciplan::limits {

constexpr size_t file_bytes = size_t{4} << 20U;
constexpr size_t nesting = 64;
constexpr size_t values = 1'000'000;                  // With aliases expanded.
constexpr size_t expanded_bytes = size_t{64} << 20U;  // Of aliases, of globs and of rows, each.
constexpr size_t rows = 10'000;
constexpr size_t tasks = 250'000;
constexpr size_t task_rows = 2'000'000;
constexpr size_t job_bytes = size_t{192} << 20U;  // Of a full plan.
constexpr size_t links = 50'000'000;              // Steps taken to resolve references, selectors and filters.
constexpr size_t problems = 100;

}  // namespace ciplan::limits
