#include "github/annotations.h"

#include <doctest/doctest.h>

namespace ciplan::github {
namespace {

TEST_CASE("annotations: text cannot end the command or start another") {
  CHECK(annotations({{"50%0A\n::x::##[y]", "do\rthis", "a,b::c", {3, 1}}}, "error") ==
        "::error title=ciplan,file=a%2Cb%3A%3Ac,line=3::50%250A\\x0a::x::\\x23#[y]%0Ahint: do\\x0dthis\n");
}

TEST_CASE("annotations: the tenth counts those that GitHub would hide") {
  std::string nine;
  for (int at = 0; at < 9; ++at) nine += "::warning title=ciplan::x\n";
  CHECK(annotations({10, {"x"}}, "warning") == nine + "::warning title=ciplan::x\n");
  CHECK(annotations({11, {"x"}}, "warning") ==
        nine + "::warning title=ciplan::2 more follow in the log\nciplan: warning: x\nciplan: warning: x\n");
}

}  // namespace
}  // namespace ciplan::github
