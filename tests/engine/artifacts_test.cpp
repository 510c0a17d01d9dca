#include <doctest/doctest.h>

#include "helpers/maps.h"

namespace ciplan::testing {
namespace {

Map wheel_map() {
  return map_of(R"(
lines: {a: {status: maintenance, series: "1"}, b: {status: current, series: "2"}}
tasks: {build: {needs: build_deps:build}, test: {needs: [build, deps:build]}}
packages:
  base: {root: base, release: {tag: "base-{version}"}}
  tool: {root: tool}
  lib: {root: {a: lib-a, b: lib-b}, depends: {base: build, tool: test}, release: {tag: "v{version}"}}
  core: {root: core, lines: [a, b], depends: lib, tasks: {build: {with: "build@*"}}}
rules:
  - {inside: tests/, as: tests}
  - {match: win.bat, run: "tool:build", where: {os: windows}}
matrices: {build: {per: row, axes: {os: [linux, windows]}}, test: })");
}

}  // namespace

TEST_CASE("a needed task is reused from the baseline, and otherwise runs") {
  const Map map = wheel_map();
  const Plan with_baseline = make_plan(map, {.scope = files({"lib-a/tests/x"}), .baseline_run = "7"});
  CHECK(ids(map, with_baseline) == "lib:test@a");
  CHECK(ids(map, with_baseline, Action::reuse) == "base:build tool:build lib:build@a");
  CHECK(planned(map, with_baseline, "base:build").run_id == "7");
  CHECK(runs(map, {"lib-a/tests/x"}) == "base:build tool:build lib:build@a lib:test@a");
}

TEST_CASE("a 'with' task runs, has its needs met, and selects nothing further") {
  const Map map = wheel_map();
  const Plan plan = make_plan(map, {.scope = files({"lib-a/x"}), .baseline_run = "7"});
  CHECK(ids(map, plan) == "lib:build@a lib:test@a core:build@a core:test@a core:build@b");
  CHECK(ids(map, plan, Action::reuse) == "base:build tool:build lib:build@b");
  CHECK(planned(map, plan, "core:build@b").reason.text == "it runs whenever core:build@a does");
}

TEST_CASE("a needed task that is selected on some rows runs on all") {
  const Map map = wheel_map();
  const Plan plan = make_plan(map, {.scope = files({"win.bat"}), .baseline_run = "7"});
  CHECK(planned(map, plan, "tool:build").rows.size() == 2);
}

TEST_CASE("in a release, other packages that have releases are taken as published") {
  const Map map = wheel_map();
  const Plan plan = make_plan(map, {.scope = resolve_tag(map, "v1.0.0"), .baseline_run = "7"});
  CHECK(plan.mode == Mode::release);
  CHECK(ids(map, plan) == "tool:build lib:build@a lib:test@a");
  CHECK(ids(map, plan, Action::published) == "base:build");
}

}  // namespace ciplan::testing
