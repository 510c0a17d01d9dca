#pragma once

namespace ciplan::cli {

// Asks for the rest of the heap in large pages. Taking memory 4 KiB at a time is a quarter of a large plan's time.
void expect_large_heap();

}  // namespace ciplan::cli
