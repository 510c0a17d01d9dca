#include "formats/source_text.h"

#include <algorithm>

#include "formats/limits.h"
#include "support/text.h"

namespace ciplan {

void refuse_large_or_wide_text(const SourceFile& file) {
  if (file.text.size() > limits::file_bytes) {
    const std::string message = concat("this file is larger than the limit of ", limits::file_bytes >> 20U, " MiB");
    throw Error(Exit::bad_input, {{message, "", file.name, Place{1, 1}}});
  }
  refuse_wide_text(file);
}

LineCounter::LineCounter(std::string_view text) {
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1))
    line_starts_.push_back(end + 1);
}

Place LineCounter::place_of(size_t offset) const {
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  return {static_cast<uint32_t>(next - line_starts_.begin()), static_cast<uint32_t>(offset - *(next - 1) + 1)};
}

}  // namespace ciplan
