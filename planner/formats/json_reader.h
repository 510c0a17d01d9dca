#pragma once

#include <string_view>

#include "formats/value.h"

namespace ciplan {

// Takes any encoding that `decode_text` does. Throws an Error (bad input) with the place of a syntax
// error, or for a document nested deeper than 128 or with more than four million values.
Value parse_json(std::string_view file_name, std::string_view bytes);

}  // namespace ciplan
