// Comparing and merging text by lines. libgit2 would do both with LibXDiff, which is LGPL, and so is not linked.
// Texts that differ in thousands of lines count as one edit of the whole.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ciplan::git {

// The hunks of a unified diff, with three lines of context. Empty for equal texts.
std::string unified_hunks(std::string_view before, std::string_view after);

// Both sides' edits of the ancestor. Nothing if two edits differ and overlap or touch, which is git's rule too.
std::optional<std::string> merge_lines(std::string_view ancestor, std::string_view ours, std::string_view theirs);

}  // namespace ciplan::git
