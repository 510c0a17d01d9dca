#include "support/error.h"

#include <doctest/doctest.h>

namespace ciplan {

TEST_CASE("a problem shows its file, line, caret and hint") {
  const SourceFile file{"ciplan.yml", "a: 1\n\u00e9: {rot: x}\n"};
  CHECK(render(problem_at(file, {2, 6}, "unknown key 'rot'", "did you mean 'root'?"), "error") ==
        "ciplan.yml:2:6: error: unknown key 'rot'\n"
        "  2 | \u00e9: {rot: x}\n"
        "    |     ^\n"
        "  hint: did you mean 'root'?\n");
  CHECK(render({"no\n::add-mask::x"}, "warning") == "ciplan: warning: no\\x0a::add-mask::x\n");
}

TEST_CASE("a long line is cut around the caret") {
  const SourceFile file{"f", std::string(500, 'a') + "X" + std::string(500, 'b')};
  CHECK(render(problem_at(file, {1, 501}, "m"), "error") == "f:1:501: error: m\n  1 | ..." + std::string(40, 'a') +
                                                                "X" + std::string(113, 'b') + "...\n    | " +
                                                                std::string(43, ' ') + "^\n");
}

}  // namespace ciplan
