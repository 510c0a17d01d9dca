#include "github/outputs.h"

#include <doctest/doctest.h>

#include "helpers/maps.h"
#include "support/text.h"

namespace ciplan::github {
namespace {

TEST_CASE("outputs: where artifacts come from") {
  const Map map = testing::map_of(R"(
tasks: {test: {needs: [build, deps:build]}}
packages:
  lib: {root: lib, release: {tag: "lib-v{version}"}}
  app: {root: app, depends: lib, release: {tag: "v{version}"}}
)");
  const auto ending = [&](const Request& request) {
    const std::string outputs = step_outputs(map, make_plan(map, request), "/plan.json");
    return outputs.substr(outputs.find("sources="));
  };
  CHECK(ending({.scope = testing::files({"app/tests/a"}), .baseline_run = "41"}) ==
        "sources={\"lib:build\":\"41\",\"app:build\":\"41\"}\nplan-file=/plan.json\n");
  CHECK(ending({resolve_tag(map, "v1.0.0")}) == "sources={\"lib:build\":\"published\"}\nplan-file=/plan.json\n");
  CHECK_THROWS_AS(step_outputs(map, plan_everything(map), "a\nmode=full"), Error);
}

TEST_CASE("outputs: GitHub's limits are errors") {
  const auto outputs_of = [](int packages, size_t column_bytes) {
    std::string text =
        concat("tasks: {build: false}\nmatrices: {test: {tasks: test, axes: {x: ", std::string(column_bytes, 'x'),
               "}}}\npackages:\n");
    for (int at = 0; at < packages; ++at) text += concat("  p", at, ": {}\n");
    const Map map = testing::map_of(text);
    return step_outputs(map, plan_everything(map), "plan.json");
  };
  CHECK(outputs_of(256, 1).find("\"p255:test\"") != std::string::npos);
  CHECK_THROWS_WITH(outputs_of(257, 1), doctest::Contains("the matrix 'test' has 257 jobs"));
  CHECK_THROWS_WITH(outputs_of(256, 2000), doctest::Contains("in 'matrices', and a job's outputs hold 500000"));
}

}  // namespace
}  // namespace ciplan::github
