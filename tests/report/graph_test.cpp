#include "report/graph.h"

#include <doctest/doctest.h>

#include "helpers/desk.h"

namespace ciplan::testing {

TEST_CASE("a drawing has each kind of dependency, and names stay text") {
  const Map map = map_of("packages: {'@s/end': {}, b: {depends: {'@s/end': runtime}}, c: {depends: {b: test}}}");
  CHECK(draw_graph(map).text == R"(flowchart TD
  n0["#64;s/end"]
  n1["b"]
  n2["c"]
  n1 -->|runtime| n0
  n2 -.->|test| n1
)");
  CHECK(draw_graph(map, {GraphFormat::dot}).text.ends_with(R"(  n2 [label="c"];
  n1 -> n0 [label=runtime];
  n2 -> n1 [label=test, style=dashed];
}
)"));
  Map odd = map_of("packages: {a: {}}");
  odd.units[UnitId{0}].name = "-\"<b>`&\\\n";
  CHECK(draw_graph(odd).text == "flowchart TD\n  n0[\"#45;#34;#60;b#62;#96;#38;#92;#92;x0a\"]\n");
  CHECK(draw_graph(odd, {GraphFormat::dot}).text.ends_with("  n0 [label=\"-\\\"<b>`&amp;\\\\\\\\x0a\"];\n}\n"));
}

TEST_CASE("a drawing marks what a plan affects") {
  const Map map = map_of(desk_map);
  const Plan plan = make_plan(map, with_baseline({"app/a.c"}));
  CHECK(draw_graph(map, {.plan = &plan}).text.starts_with(R"(flowchart TD
  n0["lib<br>reuse"]:::supplies
  n1["app<br>changed, run build, test"]:::changed
  n2["tool"]:::idle
  n1 --> n0
  classDef changed )"));
  const Drawing affected = draw_graph(map, {.plan = &plan, .only_affected = true});
  CHECK(affected.text.find("tool") == std::string::npos);
  CHECK(affected.left_out.empty());
}

TEST_CASE("a drawing over a limit keeps what is nearest to the change") {
  const Map map = map_of(chain_map(600));
  CHECK(draw_graph(map).left_out.empty());
  CHECK(draw_graph(map, {.limits = mermaid_limits}).left_out == "99 of 600 packages are not drawn");
  const Plan few = make_plan(map, {files({"p597/f"})});
  CHECK(draw_graph(map, {.plan = &few, .limits = mermaid_limits}).left_out == "597 of 600 packages are not drawn");
  const Plan many = make_plan(map, {files({"p300/f"})});
  CHECK(draw_graph(map, {.plan = &many, .limits = {.edges = 1}}).text.starts_with(R"(flowchart TD
  n300["p300<br>changed, run build, test"]:::changed
  n301["p301<br>run build, test"]:::runs
  n301 --> n300
  more(["598 of 600 packages are not drawn"])
)"));
  const size_t size = draw_graph(map, {.plan = &many, .limits = {.characters = 1000}}).text.size();
  CHECK((size > 900 && size <= 1000));
}

}  // namespace ciplan::testing
