#include "report/json/explain_json.h"

#include <doctest/doctest.h>

#include "formats/json.h"
#include "helpers/maps.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan::testing {

TEST_CASE("an explanation holds whole chains, up to a limit on them all") {
  std::string text = "packages:\n  p0: {root: p0}\n";
  for (int at = 1; at < 1500; ++at) text += concat("  p", at, ": {root: p", at, ", depends: p", at - 1, "}\n");
  const Map map = map_of(text);
  const Request request{.scope = files({"p0/f"})};
  const Plan plan = make_plan(map, request);
  const auto explained = [&](const std::string& selector) {
    return explain_json({map, request, plan, "", select_tasks(map, selector)});
  };
  CHECK(parse_json("out", explained("p1499:test"))["tasks"].items.at(0)["reason"]["chain"].items.size() == 1500);
  CHECK_THROWS_WITH(
      explained("test"),
      "ciplan: error: the chains of these 1500 tasks have 1125751 links in all, past the limit of 1000000\n"
      "  hint: name fewer tasks or paths, or leave out --json\n");
}

}  // namespace ciplan::testing
