// What the readers of several formats need of a file's text: whether it can be read at all, and where an offset is.
#pragma once

#include <string_view>
#include <vector>

#include "support/error.h"

namespace ciplan {

// Throws an Error (bad input) for a file that is larger than `limits::file_bytes`, or is still in UTF-16 or UTF-32.
void refuse_large_or_wide_text(const SourceFile& file);

// Turns offsets in a text into lines and columns. It reads the text once, and does not keep it.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text);

  // An offset past the end counts on along the last line.
  [[nodiscard]] Place place_of(size_t offset) const;

 private:
  std::vector<size_t> line_starts_ = {0};
};

}  // namespace ciplan
