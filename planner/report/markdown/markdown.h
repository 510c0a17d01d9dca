// Text from outside, as Markdown that shows it and does nothing else. The result is one printable line,
// and is safe in a table's cell.
#pragma once

#include <string>
#include <string_view>

namespace ciplan {

std::string markdown_text(std::string_view text);

// In a fixed-width font.
std::string markdown_code(std::string_view text);

}  // namespace ciplan
