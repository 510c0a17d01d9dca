#include "engine/plan/selection.h"

#include <doctest/doctest.h>

#include "helpers/maps.h"
#include "support/text.h"

namespace ciplan::testing {

TEST_CASE("the three kinds of dependency") {
  const Map map = map_of(R"(
packages:
  top: {root: top, depends: [built, runner, tester]}
  built: {root: built, depends: base}
  runner: {root: runner, depends: {base: runtime}}
  tester: {root: tester, depends: {helper: test}}
  helper: {root: helper, depends: {under: runtime}}
  under: {root: under}
  base: {root: base})");
  CHECK(runs(map, {"base/x"}) == "base:build base:test built:build built:test runner:test top:build top:test");
  CHECK(runs(map, {"under/x"}) == "under:build under:test helper:test tester:test");
  CHECK(runs(map, {"base/tests/x"}) == "base:test");
  CHECK(runs(map, {}).empty());
}

TEST_CASE("in a cycle, a test edge gives way in the order") {
  const Map map = map_of("packages: {lib: {root: lib, depends: {kit: test}}, kit: {root: kit, depends: lib}}");
  CHECK(runs(map, {"lib/x"}) == "lib:build lib:test kit:build kit:test");
  CHECK(runs(map, {"kit/x"}) == "lib:test kit:build kit:test");
}

TEST_CASE("a unit means a package on its own line if there is one, and otherwise on all") {
  const Map map = map_of(R"(
lines: {a: {status: maintenance}, b: {status: current}, c: {status: current}}
tasks: {test: false}
packages:
  lib: {root: {a: lib-a, b: lib-b}}
  same: {lines: [a, b], depends: lib}
  other: {lines: c, depends: lib}
  plain: {depends: lib}
  pinned: {lines: [a, b], tasks: {build: {inputs: "lib:source@b"}}}
  every: {lines: b, depends: lib, tasks: {build: {inputs: "deps:source@*"}}})");
  CHECK(runs(map, {"lib-a/x"}) == "lib:build@a same:build@a other:build@c plain:build every:build@b");
  CHECK(runs(map, {"lib-b/x"}) ==
        "lib:build@b same:build@b other:build@c plain:build pinned:build@a pinned:build@b every:build@b");
}

TEST_CASE("a task that needs a selected one is selected on the same rows") {
  const Map map = map_of(R"(
packages: {a: {root: a}}
tasks: {test: {needs: build}}
rules: [{match: win.bat, run: build, where: {os: "win*"}}]
matrices:
  build: {axes: {os: [linux, windows]}}
  test: {rows: [{os: linux}, {os: windows}, {arch: arm}]})");
  const Selection selection = select_by_change(map, files({"win.bat"}));
  CHECK(selection.tasks[TaskId{0}].rows == Rows{{1}});
  CHECK(selection.tasks[TaskId{1}].rows == Rows{{3}, {4}});
}

TEST_CASE("a reason has the file, the rule's line and the chain") {
  const Map map = map_of(R"(packages:
  base: {root: base}
  mid: {root: mid, depends: base}
  app: {root: app, depends: mid, tasks: {ship: {needs: build}}}
rules:
  - {inside: gen/, as: source}
  - {match: ci/test.sh, run: test}
  - {match: ci/, run: all})");
  const auto reason = [&](const ChangedPaths& changed, const std::string& id) {
    const Plan plan = make_plan(map, {changed});
    const Reason& why = planned(map, plan, id).reason;
    return concat(name_of(why.kind), " | ", why.text, " | ", why.path, " | ", why.rule.line, " | ",
                  why.chain ? join(chain_names(map, plan.chains, *why.chain), " > ") : "");
  };
  CHECK(reason(files({"base/gen/x"}), "base:test") ==
        "changed | base/gen/x changed | base/gen/x | 7 | base > base:test");
  CHECK(reason(files({"base/x"}), "app:test") == "dependency | base changed | base/x | 0 | base > mid > app:test");
  CHECK(reason(files({"base/x", "mid/y"}), "app:test") == "dependency | mid changed | mid/y | 0 | mid > app:test");
  CHECK(reason(files({"app/x"}), "app:ship") ==
        "needs | it needs app:build, which is selected | app/x | 0 | app > app:build > app:ship");
  CHECK(reason(files({"ci/test.sh"}), "mid:test") ==
        "rule | ci/test.sh changed, and the rule at ciplan.yml:8 runs it | ci/test.sh | 8 | mid:test");
  CHECK(reason(files({"ci/x"}), "mid:test") ==
        "full | ci/x changed, and the rule at ciplan.yml:9 runs everything | ci/x | 9 | ");
  CHECK(reason(files({"x"}), "mid:test") == "full | x changed, and no package owns it | x | 0 | ");
  CHECK(reason({{"app/l", false, true, false, "y"}}, "app:test") ==
        "changed | app/l is a link to y, which changed | app/l | 0 | app > app:test");
}

TEST_CASE("a chain of 5,000 dependencies is followed to its end") {
  std::string text = "tasks: {test: {needs: deps:build}}\npackages:\n  p0: {root: p0}\n";
  for (int at = 1; at < 5'000; ++at) text += concat("  p", at, ": {depends: p", at - 1, "}\n");
  const Map map = map_of(text);
  const Plan plan = make_plan(map, {files({"p0/x"})});
  CHECK(plan.tasks.size() == 10'000);
  CHECK(chain_names(map, plan.chains, *plan.tasks.back().reason.chain, 4) == Names{"p0", "...", "p4998", "p4999:test"});
}

TEST_CASE("an input reaches one edge or many, in either direction") {
  const auto after = [](const std::string& who, const std::string& path) {
    return runs(map_of(concat("tasks: {build: false, test: {inputs: '", who, R"(:source'}}
packages:
  a: {root: a}
  b: {root: b, depends: a}
  c: {root: c, depends: {b: test}}
  d: {root: d, depends: c})")),
                {path});
  };
  CHECK(after("deps", "a/x") == "b:test c:test");
  CHECK(after("direct_deps", "a/x") == "b:test");
  CHECK(after("direct_dependents", "c/x") == "b:test");
  CHECK(after("dependents", "c/x") == "a:test b:test");
  CHECK(after("dependents", "d/x") == "c:test");
}

TEST_CASE("a long path that reaches many tasks is refused before it fills the memory") {
  std::string packages = "packages:\n  p0: {root: p0}\n";
  for (int at = 1; at < 100; ++at) packages += concat("  p", at, ": {depends: p0}\n");
  const Map map = map_of(packages);
  for (const char* start : {"p0/", "unowned/"}) {
    CHECK_THROWS_WITH(runs(map, {start + std::string(1'000'000, 'x')}),
                      doctest::Contains("the plan's reasons pass the limit of 160 MiB"));
  }
}

}  // namespace ciplan::testing
