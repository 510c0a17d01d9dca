#include <doctest/doctest.h>

#include "engine/explain/explanation.h"
#include "helpers/maps.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

const std::string only_repo_tasks = R"(unowned: none
repo_tasks:
  docs: {paths: [Doc/, "**/*.rst"]}
  lint: {always: true}
  wheels: {paths: python/, if_changed: [["**", "!python/extras/"]]}
  full: {always: true, if_unchanged: [components/]}
  both: {paths: a/, if_changed: [b/, c/]}
)";

TEST_CASE("one file selects every task whose paths match, and conditions narrow that") {
  const Map map = map_of(only_repo_tasks);
  CHECK(map.warnings.empty());
  CHECK(map.matrices.size() == 5);
  CHECK(runs(map, {}).empty());
  CHECK(runs(map, {"python/a.rst"}) == "docs lint wheels full");
  CHECK(runs(map, {"python/extras/a", "components/x"}) == "lint wheels");
  CHECK(runs(map, {"python/extras/a"}) == "lint full");
  CHECK(runs(map, {"a/x", "b/x"}) == "lint full");
  CHECK(runs(map, {"a/x", "b/x", "c/x"}) == "lint full both");
  CHECK(ids(map, plan_everything(map)) == "docs lint wheels full both");
  CHECK(ids(map, make_plan(map, {ChangedPaths{{"python", false, false, true}}})) == "docs lint wheels full");
}

TEST_CASE("a task of no package is explained, in the plan and out of it") {
  const Map map = map_of(only_repo_tasks);
  const Request request{files({"Doc/a", "components/x"})};
  const Plan plan = make_plan(map, request);
  Explainer explainer(map, request, plan, 5);
  const auto explain = [&](const char* name) { return explainer.explain(select_tasks(map, name).at(0)); };
  CHECK(explain("docs").reason->text == "Doc/a changed, and 'paths' at ciplan.yml:4 runs it");
  CHECK(explain("docs").chain.back().text == "'paths: Doc/' matches, so it runs docs");
  CHECK(explain("full").reason->text == "components/x changed, which 'if_unchanged' at ciplan.yml:7 rules out");
  CHECK(explain("wheels").triggers.at(0).text == "a path fits 'paths: python/'");
}

TEST_CASE("paths give no owner") {
  const std::string text = "repo_tasks: {docs: {paths: Doc/}, lint: {paths: src/}}";
  CHECK(runs(map_of(text), {"Doc/a"}) == "docs lint");
  CHECK(map_of(text).warnings.at(0).message == "no package owns any file, so every change runs everything");
}

TEST_CASE("tasks of packages and of none refer to each other") {
  const Map map = map_of(R"(unowned: none
packages: {a: {root: a, tasks: {test: {paths: data/, needs: image}}}, b: {root: b}}
repo_tasks: {image: {paths: Dockerfile}, site: {needs: build}, audit: {inputs: tests}}
matrices: {build: , test: , late: {tasks: [site, audit]}})");
  CHECK(map.matrices[MatrixId{3}].name == "image");
  CHECK(map.matrices.size() == 4);
  CHECK(runs(map, {"Dockerfile"}) == "image a:test");
  CHECK(runs(map, {"data/x"}) == "image a:test");
  CHECK(runs(map, {"b/tests/x"}) == "b:test audit");
  CHECK(runs(map, {"b/x"}) == "a:build b:build b:test site");
}

TEST_CASE("mistakes in tasks of no package") {
  CHECK(mistakes_of("repo_tasks: {a: {inputs: 'deps:source'}}").starts_with("2:26 a task of no package has no 'deps'"));
  CHECK(mistakes_of("repo_tasks: {a: {paths: }}").starts_with("2:18 'paths' is empty"));
  CHECK(mistakes_of("repo_tasks: {a: {always: true, if_changed: [x/, '!x/y']}}")
            .starts_with("2:49 each item of 'if_changed'"));
}

}  // namespace
}  // namespace ciplan::testing
