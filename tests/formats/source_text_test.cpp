#include "formats/source_text.h"

#include <doctest/doctest.h>

#include "support/text.h"

namespace ciplan {

TEST_CASE("offsets become places, in any order") {
  const LineCounter lines("ab\n\ncd");
  const auto shown = [&](size_t offset) {
    return concat(lines.place_of(offset).line, ':', lines.place_of(offset).column);
  };
  CHECK(shown(5) == "3:2");
  CHECK(shown(0) == "1:1");
  CHECK(shown(3) == "2:1");
  CHECK(shown(2) == "1:3");
  CHECK(shown(6) == "3:3");
}

}  // namespace ciplan
