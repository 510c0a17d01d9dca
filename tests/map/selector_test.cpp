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

TEST_CASE("lists of selectors and of packages take globs, and subtract") {
  const std::string packages =
      "unowned: none\npackages: {lib-a: {root: a}, lib-b: {root: b}, lib-all: {depends: ['lib-*', '!lib-b']}}\n";
  const auto after = [&](const std::string& rule, const std::string& path) {
    return runs(map_of(concat(packages, "rules: [", rule, ']')), {path});
  };
  CHECK(after("", "a/x") == "lib-a:build lib-a:test lib-all:build lib-all:test");
  CHECK(after("", "b/x") == "lib-b:build lib-b:test");
  CHECK(after("{match: x, run: ['!lib-b:test', 'lib-?:t*']}", "x") == "lib-a:test");
  CHECK(after("{match: x, run: [all, '!build', '!lib-{a,b}:*']}", "x") == "lib-all:test");
  CHECK(after("{inside: x, packages: ['*', '!lib-a'], run: none}", "b/x").empty());
  CHECK(after("{inside: x, packages: ['*', '!lib-b'], run: none}", "b/x") == "lib-b:build lib-b:test");
  CHECK(mistakes_of(packages + "rules: [{match: x, run: '!lib-b:test'}]") ==
        "4:25 a list of only '!' items names nothing | add what to subtract from, such as \"*\"");
  CHECK(mistakes_of(packages + "rules: [{match: x, run: 'app-*:test'}]").starts_with("4:25 unknown package 'app-*'"));
  CHECK(mistakes_of(packages + "rules: [{match: x, packages: [lib-a, '!lib-*'], run: none}]")
            .starts_with("4:30 this list subtracts every package that it names"));
}

}  // namespace ciplan::testing
