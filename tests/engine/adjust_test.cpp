#include <doctest/doctest.h>

#include "helpers/maps.h"
#include "map/selector.h"

namespace ciplan::testing {

TEST_CASE("--set drops the rules, tasks and rows that contradict it") {
  const Map map = map_of(R"(
packages: {a: {root: a}}
tasks: {build: false, soak: {inputs: source, where: {event: schedule}}}
rules:
  - {match: ci/win.bat, run: test, where: {os: windows}}
  - {match: ci/, run: all}
matrices: {m: {tasks: all, axes: {os: [linux, windows]}}})");
  const Plan pushed = make_plan(map, {files({"a/x"}), {{"event", "push"}, {"os", "linux"}}});
  CHECK(ids(map, pushed) == "a:test");
  CHECK(pushed.job_count() == 1);
  CHECK(pushed.dropped.at(0).reason.text == "--set event=push, os=linux rules it out");
  CHECK(pushed.warnings.empty());
  CHECK(make_plan(map, {files({"a/x"})}).job_count() == 4);
  CHECK(make_plan(map, {files({"ci/win.bat"}), {{"os", "linux"}}}).tasks.empty());
  CHECK(make_plan(map, {files({"a/x"}), {{"evnt", "push"}}}).warnings.back().hint == "did you mean 'event'?");
  CHECK(make_plan(map, {files({"a/x"}), {{"os", "linx"}}}).warnings.back().message ==
        "--set 'os=linx' drops every row that has that column");
}

TEST_CASE("'unless' drops a task only for one that stays selected on all its rows") {
  const Map map = map_of(R"(
packages: {a: {root: a}}
tasks: {build: false, test: false, small: {inputs: source, unless: medium}, medium: {unless: large}, large: }
rules:
  - {match: part, run: medium, where: {os: linux}}
  - {match: medium, run: medium}
  - {match: large, run: large}
matrices: {m: {tasks: all, axes: {os: [linux, windows]}}})");
  CHECK(runs(map, {"a/x", "medium"}) == "a:medium");
  CHECK(runs(map, {"a/x", "part"}) == "a:small a:medium");
  CHECK(runs(map, {"a/x", "medium", "large"}) == "a:small a:large");
  CHECK(ids(map, make_plan(map, {.scope = files({"a/x", "medium"}), .force = {{select_tasks(map, "small"), "f"}}})) ==
        "a:small a:medium");
}

TEST_CASE("force beats skip, and a skip that drops anything reduces the plan") {
  const Map map = map_of(R"(
packages: {a: {root: a}, b: {root: b}}
tasks: {test: {needs: build}}
overrides:
  - {label: Full-CI, force: all}
  - {title: "[no tests]", skip: test}
  - {title: "[no builds]", skip: build})");
  const auto plan_for = [&](const Names& paths, const Names& labels, const std::string& title) {
    Request request{files(paths)};
    add_overrides(map, labels, title, request);
    return make_plan(map, request);
  };
  const Plan skipped = plan_for({"a/x"}, {"bug"}, "Fix [no tests]");
  CHECK(ids(map, skipped) == "a:build");
  CHECK(skipped.reduced);
  CHECK(skipped.warnings.at(0).message == "the plan is reduced: 1 task skipped by '[no tests]' in the title (a:test)");
  CHECK_FALSE(plan_for({}, {}, "[no tests]").reduced);

  const Plan forced = plan_for({"a/x"}, {"full-ci"}, "[no tests]");
  CHECK(ids(map, forced) == "a:build a:test b:build b:test");
  CHECK_FALSE(forced.reduced);
  CHECK(planned(map, forced, "b:test").reason.text == "forced by the label 'Full-CI'");

  const Plan needed = plan_for({"a/x"}, {}, "[no builds]");
  CHECK(ids(map, needed) == "a:build a:test");
  CHECK_FALSE(needed.reduced);
}

}  // namespace ciplan::testing
