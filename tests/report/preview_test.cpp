#include "report/terminal/preview.h"

#include <doctest/doctest.h>

#include "helpers/desk.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

std::string previewed(const std::string& map_text, const Names& paths, const Screen& screen = {}) {
  const Map map = map_of(map_text);
  return preview_text(map, make_plan(map, with_baseline(paths)), plan_everything(map), "S", screen);
}

}  // namespace

TEST_CASE("a preview shows tasks, reasons and totals, and names its assumption") {
  CHECK(previewed(desk_map, {"app/a.c"}) == R"(S

package  build  test  why
lib      reuse  -     unchanged
app      run    run   app/a.c changed

2 of 6 jobs, 5 of 15 minutes
Jobs by matrix: build 1, test 1
Assumes a baseline: a passed run of the base has the artifacts to reuse.
)");
  CHECK(previewed(desk_map, {"a.md"}) == "S\n\nNothing to run: 0 of 6 jobs.\n");
}

TEST_CASE("a full preview names what forced it") {
  CHECK(previewed(desk_map, {"ci/a", "b"}) == R"(S
Full plan: b changed, and no package owns it.
Also forced by ci/a.

package  build  test
lib      run    run
app      run    run
tool     run    run

6 of 6 jobs, 15 of 15 minutes
Jobs by matrix: build 3, test 3
'ciplan explain PATH' shows why a path runs everything, and what to do.
)");
}

TEST_CASE("a long path in a preview keeps its name") {
  const std::string path = "tool/some/deep/directory/main.c";
  CHECK(split(previewed(desk_map, {path}, {.width = 50}), '\n')[3] ==
        "tool     run    run   .../directory/main.c changed");
  CHECK(split(previewed(desk_map, {path}, {.width = 50, .in_full = true}), '\n')[3] ==
        "tool     run    run   " + path + " changed");
}

TEST_CASE("many task names turn a preview's table into a list") {
  std::string map = "packages: {a: {root: a}}\ntasks:\n";
  for (int at = 0; at < 7; ++at) map += concat("  integration", at, ": {inputs: source}\n");
  CHECK(previewed(map, {"a/f"}).starts_with(R"(S

a: a/f changed
  run    build, test, integration0, integration1, integration2, integration3,
         integration4, integration5, integration6

9 of 9 jobs
)"));
}

TEST_CASE("a preview of 2,000 packages groups its rows, and then cuts them") {
  CHECK(previewed(chain_map(2000), {"p5/f"}) == R"(S

package    build  test  why
p5         run    run   p5/f changed
p6 +1,993  run    run   p5 changed

3,990 of 4,000 jobs
Jobs by matrix: build 1,995, test 1,995
+N stands for N more packages with the same row.
--long lists every package.
)");
  Names paths;
  for (int at = 0; at < 25; ++at) paths.push_back(concat('p', at, "/f"));
  const std::string cut = previewed(chain_map(40), paths);
  CHECK(split(cut, '\n')[22] == "p19      run    run   p19/f changed");
  CHECK(split(cut, '\n')[23] == "... and 20 more packages");
  CHECK(split(previewed(chain_map(40), paths, {.in_full = true}), '\n')[42] == "p39      run    run   p24 changed");
}

}  // namespace ciplan::testing
