#include "map/selector.h"

#include <doctest/doctest.h>

#include "helpers/maps.h"
#include "support/text.h"

namespace ciplan::testing {

TEST_CASE("selectors") {
  const Map map = map_of(R"(
lines: {v1: {status: retired}, v2: {status: maintenance}, v3: {status: current}}
packages:
  "@scope/ui": {tasks: {build: false}}
  core: {lines: [v1, v2, v3]})");
  const auto selected = [&](const std::string& selector) {
    Names names;
    for (const TaskId task : select_tasks(map, selector)) names.push_back(map.tasks[task].id);
    return join(names, " ");
  };
  CHECK(selected("test") == "@scope/ui:test core:test@v2 core:test@v3");
  CHECK(selected("test@*") == selected("*:test"));
  CHECK(selected("@scope/ui:*") == "@scope/ui:test");
  CHECK(selected("@v2") == "core:build@v2 core:test@v2");
  CHECK(selected("core:build@v3") == "core:build@v3");
  CHECK(select_tasks(map, "all").size() == 5);
  CHECK(selected("test@v1").empty());
  CHECK_THROWS_WITH(selected("@scope/ui:build"), doctest::Contains("no task fits the selector '@scope/ui:build'"));
  CHECK_THROWS_WITH(selected("core"), doctest::Contains("did you mean 'core:*'?"));
  CHECK_THROWS_WITH(selected("test@v4"), doctest::Contains("unknown line 'v4'"));
}

}  // namespace ciplan::testing
