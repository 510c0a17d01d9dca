#include "engine/explain/explanation.h"

#include <doctest/doctest.h>

#include "helpers/desk.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

std::string told(const Steps& steps) {
  std::string out;
  for (const Step& step : steps)
    out += concat(name_of(step.kind), ' ', step.place.line, ' ', step.text, step.yaml, '\n');
  return out;
}

TaskExplanation explanation_of(const Map& map, const Request& request, const std::string& task) {
  const Plan plan = make_plan(map, request);
  return Explainer(map, request, plan, 3).explain(select_tasks(map, task).at(0));
}

std::string story_of(const std::string& map_text, const ChangedPath& path) {
  const Map map = map_of(map_text);
  const Request request = {ChangedPaths{path}};
  const Plan plan = make_plan(map, request);
  Explainer explainer(map, request, plan, 3);
  PathExplanation group = explainer.group_paths().at(0);
  explainer.complete(group);
  return concat(told(group.steps), told(group.advice), group.jobs);
}

}  // namespace

TEST_CASE("a chain leads from the file through each dependency to the jobs") {
  const Map map = map_of(R"(packages:
  a: {root: a}
  b: {root: b, depends: {a: runtime}}
  c: {root: c, depends: {b: test}}
)");
  const ChangedPath link = {.path = "a/link", .is_file = false, .is_symlink = true, .through = "x/real"};
  const TaskExplanation explanation = explanation_of(map, {ChangedPaths{link}}, "c:test");
  CHECK(told(explanation.chain) == R"(file 0 x/real
link 0 a/link leads to it
owner 3 a, by the root a
rule 0 no rule matches, so it counts as 'source'
depends 4 b depends on a at runtime
depends 5 c depends on b at test time
input 5 c:test reads these files of a
)");
  CHECK(explanation.jobs == Names{"c:test"});
}

TEST_CASE("a chain follows needs, with and missing artifacts") {
  const Map map = map_of(R"(packages: {a: {root: a}}
tasks:
  gen: {inputs: [], with: lint}
  lint: {inputs: []}
  build: {inputs: []}
  test: {needs: [build, gen]}
rules: [{outside: [other, "tools/*"], run: [build]}]
)");
  CHECK(told(explanation_of(map, {files({"tools/x"})}, "lint").chain) == R"(file 0 tools/x
owner 0 none
rule 8 'outside: tools/*' matches, so it runs a:build
needs 7 a:test needs a:build, which is selected
needed 7 a:test needs a:gen, and no earlier run can supply it
with 4 a:lint runs whenever a:gen does
)");
  const Request forced = {.scope = ChangedPaths(), .force = {{select_tasks(map, "gen"), "--force gen"}}};
  CHECK(told(explanation_of(map, forced, "gen").chain) == "cause 0 forced by --force gen\n");
  CHECK(told(explanation_of(map, forced, "lint").chain) ==
        "cause 0 a:gen runs: forced by --force gen\nwith 4 a:lint runs whenever a:gen does\n");
}

TEST_CASE("why not is what would have to change, and what came close") {
  const Map map = map_of(desk_map);
  const Request request = with_baseline({"lib/a.md", "lib/b.md", "lib/tests/t.c", "tool/f"});
  const TaskExplanation explanation = explanation_of(map, request, "app:build");
  CHECK_FALSE(explanation.action.has_value());
  CHECK(told(explanation.near_misses) == R"(file 0 lib/a.md and 1 more
rule 10 'match: **/*.md' matches, so it runs nothing
file 0 lib/tests/t.c
rule 11 'inside: tests/' matches, so it counts as 'tests' of lib, which this task does not read
)");
  CHECK(told(explanation.triggers) == R"(input 7 'source' changes in app or lib
needed 0 app:test runs, and no earlier run can supply it
rule 12 a path fits 'match: ci/'
rule 0 a path changes that no package or rule claims
)");
  CHECK(explanation_of(map_of(chain_map(9)), {}, "p8:build").triggers.at(0).text ==
        "'source' changes in p8, p7, p6 or 6 more");
}

TEST_CASE("a task that was taken out says what would bring it back") {
  const Map map = map_of("packages: {a: {root: a}}\ntasks:\n  test: {unless: build}\n");
  const TaskExplanation explanation = explanation_of(map, {files({"a/f"})}, "test");
  CHECK(explanation.reason->text == "a:build is selected in its place");
  CHECK(told(explanation.triggers) ==
        "cause 4 no task in its 'unless' is selected on all its rows\n"
        "cause 0 it is forced, by --force a:test or an override\n");
}

TEST_CASE("a path is explained by its owners and rules") {
  CHECK(
      story_of("packages: {a: {root: a}}", {"a/tests/t"}) ==
      "owner 2 a, by the root a\nrule 0 the built-in rule 'inside: {test,tests}/' matches, so it counts as 'tests'\n1");
  CHECK(story_of("packages: {a: {extra_paths: x}}", {"x"}) ==
        "owner 2 a, by extra_paths\nrule 0 no rule matches, so it counts as 'source'\n2");
  CHECK(story_of("lines: {v1: {status: retired}, v2: {status: current}}\npackages: {a: {root: {v1: o, v2: n}}}",
                 {"o/f"}) == "owner 3 a@v1, by the root o\nrule 0 its line is retired, so it runs nothing\n0");
  CHECK(story_of("packages: {a: {root: .}}\nunowned: none", {"f"}) == R"(owner 2 a, by the root .
rule 0 no rule matches, so it counts as 'source'
rule 3 under only the root '.', 'unowned' applies too, so it runs nothing
2)");
}

TEST_CASE("the advice for a forcing path is YAML that works") {
  const std::string path = "it's [a].txt";
  const Map map = map_of("packages: {a: {root: a}}");
  const Request request = {files({path})};
  const Plan plan = make_plan(map, request);
  const Steps advice = Explainer(map, request, plan, 3).advice();
  REQUIRE(advice.size() == 2);
  CHECK(runs(map_of("packages:\n  b: {}\n  a:\n    " + advice[0].yaml), {path}) == "a:build a:test");
  CHECK(runs(map_of("packages: {a: {root: a}}\nrules:\n" + advice[1].yaml), {path}).empty());
}

}  // namespace ciplan::testing
