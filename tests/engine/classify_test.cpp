#include "engine/plan/classify.h"

#include <doctest/doctest.h>

#include "helpers/maps.h"

namespace ciplan::testing {
namespace {

std::string runs_for_entry(const Map& map, const std::string& path, FileMode mode) {
  return ids(map,
             make_plan(map, {ChangedPaths{{path, false, mode == FileMode::symlink, mode == FileMode::submodule}}}));
}

}  // namespace

TEST_CASE("the owners are the deepest root, by whole segments, and all whose extra paths match") {
  const Map map = map_of(R"(
unowned: none
tasks: {test: false}
packages:
  foo: {root: ./foo/}
  inner: {root: foo/inner}
  twin: {root: foo/inner}
  gen: {extra_paths: ["**/*.proto", "!foo/inner/"]})");
  CHECK(runs(map, {"foo/a"}) == "foo:build");
  CHECK(runs(map, {"foo/inner/a.proto"}) == "inner:build twin:build");
  CHECK(runs(map, {"foo/innermost/a.proto"}) == "foo:build gen:build");
  CHECK(runs(map, {"foobar/a", "x/foo/a", "Foo/a"}).empty());
}

TEST_CASE("for each owner, the first rule that matches decides") {
  const Map map = map_of(R"(
unowned: none
packages:
  a: {root: a}
  b: {root: b, extra_paths: [a/shared/, docs/]}
rules:
  - {match: a/shared/, packages: b, as: tests}
  - {inside: [docs/, shared/], run: none}
  - {match: "**/*.cfg", as: tests}
  - {outside: "**/*.cfg", run: "a:test"})");
  CHECK(runs(map, {"a/shared/x"}) == "b:test");
  CHECK(runs(map, {"a/docs/x.cfg"}).empty());
  CHECK(runs(map, {"docs/x"}) == "b:build b:test");
  CHECK(runs(map, {"b/x.cfg"}) == "b:test");
  CHECK(runs(map, {"x.cfg"}) == "a:test");
  CHECK(runs(map, {"a/tests/x"}) == "a:build a:test");
}

TEST_CASE("a map without rules knows test directories, unless no task would hear of them") {
  CHECK(runs(map_of("packages: {a: {root: a}}"), {"a/tests/x", "a/test/y"}) == "a:test");
  CHECK(runs(map_of("packages: {a: {root: a}}\ntasks: {test: false}"), {"a/tests/x"}) == "a:build");
}

TEST_CASE("an unowned path does what 'unowned' says") {
  const std::string packages = "packages: {a: {root: a}, b: {root: b}}\n";
  CHECK(make_plan(map_of(packages), {files({"x"})}).mode == Mode::full);
  CHECK(runs(map_of(packages + "unowned: [test]"), {"x"}) == "a:test b:test");
  CHECK_THROWS_WITH(
      runs(map_of(packages + "unowned: error"), {"y", "a/x", "x"}),
      doctest::Contains("ciplan.yml:3:1: error: 'unowned' is 'error', and no package or rule claims 'x', 'y'"));
}

TEST_CASE("a path owned only through the root '.' is also unowned") {
  const Map map = map_of(
      "packages: {top: {root: .}, a: {root: a, extra_paths: a.cfg}, b: {root: b}}\n"
      "unowned: b:test\nrules: [{inside: src/, as: source}]");
  CHECK(runs(map, {"lock"}) == "top:build top:test b:test");
  CHECK(runs(map, {"src/x"}) == "top:build top:test");
  CHECK(runs(map, {"a.cfg"}) == "top:build top:test a:build a:test");
}

TEST_CASE("a rows file selects everything, whatever the rules say") {
  const Map map = map_of(
      "packages: {a: {root: a}}\nrules: [{match: '**', run: none}]\nmatrices: {m: {tasks: all, rows: {file: "
      "ci/r.yml}}}",
      "[{x: 1}]");
  CHECK(make_plan(map, {files({"ci/r.yml"})}).full_reason->text == "ci/r.yml changed, and the plan is made from it");
  CHECK(runs_for_entry(map, "ci", FileMode::symlink) == "a:build a:test");
}

TEST_CASE("a retired root selects nothing, and says so") {
  const Map map = map_of(R"(
lines: {old: {status: retired}, new: {status: current}}
packages:
  lib: {root: {old: lib1, new: lib}}
  app: {root: app, lines: [old, new], depends: lib})");
  const Plan plan = make_plan(map, {files({"lib1/a", "lib1/b"})});
  CHECK(plan.tasks.empty());
  REQUIRE(plan.warnings.size() == 1);
  CHECK(plan.warnings[0].message == "'lib1/a' belongs to lib@old, which is retired, so it selects nothing");
  CHECK(runs(map, {"app/a"}) == "app:build@new app:test@new");
}

TEST_CASE("a rule can pass over symlinks") {
  const Map map = map_of("packages: {a: {root: a}}\nrules: [{inside: '*.md', skip_symlinks: true, run: none}]");
  CHECK(runs(map, {"a/README.md"}).empty());
  CHECK(runs_for_entry(map, "a/README.md", FileMode::symlink) == "a:build a:test");
  CHECK(ids(map, make_plan(map, {ChangedPaths{{"a/README.md", true, true}}})) == "a:build a:test");
}

TEST_CASE("a submodule changes all that could be inside it") {
  const Map map = map_of(R"(
unowned: none
tasks: {build: false, test: {inputs: tests}, api: {inputs: api}}
packages:
  host: {root: host}
  guest: {root: vendor/guest/src}
  gen: {extra_paths: "vendor/*/schema/"}
rules:
  - {inside: theme/, run: none}
  - {inside: tests/, as: tests}
  - {inside: "**/*.h", as: api}
  - {match: tools/ci/, run: all})");
  CHECK(runs_for_entry(map, "host/third_party", FileMode::submodule) == "host:test host:api");
  CHECK(runs_for_entry(map, "host/theme", FileMode::submodule).empty());
  CHECK(runs_for_entry(map, "host/tests/data", FileMode::submodule) == "host:test");
  CHECK(runs_for_entry(map, "vendor/guest", FileMode::submodule) == "guest:test guest:api gen:test gen:api");
  CHECK(runs_for_entry(map, "other", FileMode::submodule).empty());
  CHECK(runs_for_entry(map, "tools", FileMode::submodule) == ids(map, plan_everything(map)));
  SUBCASE("and so does a link that a root lies behind") {
    CHECK(runs_for_entry(map, "vendor/guest", FileMode::symlink) == "guest:test guest:api");
    CHECK(runs_for_entry(map, "host/tests", FileMode::symlink) == "host:test");
  }
}

TEST_CASE("a directory whose content is unknown sets off every rule that could match in it") {
  const Map map = map_of(R"(
unowned: none
tasks: {build: false}
packages: {a: {root: a}, guest: {root: vendor/guest}, gen: {root: gen}, idl: {root: idl}}
rules:
  - {inside: theme/, run: none}
  - {match: "**/*.proto", run: "gen:*"}
  - {inside: "**/*.idl", run: "idl:*"}
  - {match: "*.cfg", run: all})");
  CHECK(runs_for_entry(map, "a/protos", FileMode::submodule) == "a:test gen:test idl:test");
  CHECK(runs_for_entry(map, "elsewhere", FileMode::submodule) == "gen:test");
  CHECK(runs_for_entry(map, "vendor", FileMode::submodule) == "guest:test gen:test idl:test");
  CHECK(runs_for_entry(map, "a/theme", FileMode::submodule).empty());
  CHECK(runs_for_entry(map, "a/README", FileMode::symlink) == "a:test");
}

}  // namespace ciplan::testing
