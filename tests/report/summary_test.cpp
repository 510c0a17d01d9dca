#include "report/markdown/summary.h"

#include <doctest/doctest.h>

#include "helpers/maps.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr const char* summary_map = R"(
tasks: {test: {needs: [build, deps:build]}}
packages:
  lib: {root: lib}
  app: {root: app, depends: lib}
  solo: {root: solo}
)";

TEST_CASE("summary: what runs, what is reused, and why") {
  const Map map = testing::map_of(summary_map);
  Plan plan = make_plan(map, {.scope = testing::files({"app/a_b"}), .baseline_run = "41"});
  plan.base = "0123456789abcdef";
  plan.warnings.push_back({"a <warning>", "its hint"});
  const std::string summary = plan_summary(map, plan, {6, "It is compared", "https://ci.invalid/", {"a note"}});
  CHECK(summary.substr(0, summary.find("```mermaid\n")) == R"(
### ciplan: 2 of 6 jobs

It is compared. The base is `0123456789ab`. Earlier runs supply the artifacts of 1 task.

- **Warning:** a &lt;warning&gt;; its hint
- **Note:** a note

| matrix | jobs |
| --- | ---: |
| `build` | 1 |
| `test` | 1 |

| package | build | test | why |
| --- | --- | --- | --- |
| `lib` | reused from run [41](https://ci.invalid/41) | skipped | unchanged |
| `app` | **run** | **run** | app/a\_b changed |
| `solo` | skipped | skipped | not affected |

)");
  CHECK(summary.ends_with("\n```\n"));
}

TEST_CASE("summary: a task that passed names its run") {
  const Map map = testing::map_of("packages: {lib: {root: lib}}");
  const Fingerprints fingerprints = FingerprintBuilder(map).finish({});
  Receipts receipts;
  for (const TaskId task : map.tasks.ids())
    receipts.add(fingerprints.of(task, map.tasks[task].rows[0]), {concat("r", task.index)});
  const Plan plan =
      make_plan(map, {.scope = Everything{"a push"}, .fingerprints = &fingerprints, .receipts = &receipts});
  CHECK(plan_summary(map, plan, {2}) == R"(
### ciplan: 0 of 2 jobs

Everything is selected: a push. 2 tasks passed before on the same inputs. Nothing needs to run.

| package | build | test | why |
| --- | --- | --- | --- |
| `lib` | passed in run `r0` | passed in run `r1` | passed before |
)");
}

TEST_CASE("summary: 2,000 packages stay below the limit") {
  std::string text = "packages:\n";
  testing::Names paths;
  for (int at = 0; at < 2000; ++at) {
    text += concat("  p", at, ": {root: p", at, "}\n");
    paths.push_back(concat('p', at, '/', std::string(200, '&')));
  }
  const Map map = testing::map_of(text);
  Plan plan = make_plan(map, {testing::files(paths)});
  plan.warnings.assign(300, {std::string(5000, '<')});
  const std::string summary = plan_summary(map, plan, {4000});
  CHECK(summary.size() < max_summary_bytes);
  const size_t shown = replace_all(summary, "\n| `p", "\n| `p_").size() - summary.size();
  CHECK(summary.find(concat('\n', 2000 - shown, " more are in the plan file.\n")) != std::string::npos);

  const std::string small = plan_summary(map, make_plan(map, {testing::files({"p7/a"})}), {4000});
  CHECK(small.find("| `p7` | **run** | **run** | p7/a changed |\n\nNot affected: 1999 more.\n") != std::string::npos);
  CHECK(small.size() < 1000);
}

}  // namespace
}  // namespace ciplan
