#include "report/terminal/preview.h"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "helpers/desk.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

std::string previewed(const std::string& map_text, const Names& paths, const Screen& screen = {}) {
  const Map map = map_of(map_text);
  return preview_text(map, make_plan(map, with_baseline(paths)), plan_everything(map), "S", screen);
}

// What stands between blanks, without the colon or the comma that a list puts after a name.
std::multiset<std::string> words_shown(const std::string& text) {
  std::multiset<std::string> words;
  for (const std::string_view line : split(text, '\n')) {
    for (const std::string_view word : split(line, ' ')) words.emplace(word.substr(0, word.find_last_not_of(":,") + 1));
  }
  return words;
}

// Long names that differ in one letter, which may be anywhere.
Names lookalike_names(std::mt19937& random, char letter, size_t count) {
  const size_t length = 1 + (random() % 60);
  const size_t place = random() % length;
  Names names(count, std::string(length, letter));
  for (size_t at = 0; at < count; ++at) names[at][place] = static_cast<char>(letter + 1 + at);
  return names;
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

TEST_CASE("a narrow preview takes more lines, and cuts no name") {
  const std::string map = R"(lines: {v1: {status: current}}
packages:
  opentelemetry-instrumentation-aiohttp-client: {root: client}
  "@scope/plugin-transform-a-b-c": {root: plugin, lines: v1, depends: "open*"}
)";
  const Names paths = {"client/src/a.py"};
  CHECK(previewed(map, paths, {.width = 80}).starts_with(R"(S

package                                       build  test  why
opentelemetry-instrumentation-aiohttp-client  run    run   client/src/a.py
                                                           changed
@scope/plugin-transform-a-b-c@v1              run    run
  opentelemetry-instrumentation-aiohttp-client changed

)"));
  CHECK(previewed(map, paths, {.width = 60}).starts_with(R"(S

package                                       build  test
opentelemetry-instrumentation-aiohttp-client  run    run
  client/src/a.py changed
@scope/plugin-transform-a-b-c@v1              run    run
  opentelemetry-instrumentation-aiohttp-client changed

)"));
  CHECK(previewed(map, paths, {.width = 40}).starts_with(R"(S

opentelemetry-instrumentation-aiohttp-client:
  client/src/a.py changed
  run    build, test
@scope/plugin-transform-a-b-c@v1:
  opentelemetry-instrumentation-aiohttp-client
  changed
  run    build, test

)"));
}

TEST_CASE("at any width a preview shows every name whole, and only a lone word passes the edge") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Names packages = lookalike_names(random, 'p', 4);
    const Names folders = lookalike_names(random, 'f', 2);
    const Names tasks = lookalike_names(random, 'u', seed % 3);
    const Names lines = lookalike_names(random, 'j', 2);
    std::string map =
        concat("lines: {", lines[0], ": {status: current}, ", lines[1], ": {status: maintenance}}\ntasks:\n");
    for (const std::string& task : tasks) map += concat("  ", task, ": {inputs: source}\n");
    map += "packages:\n";
    Names paths;
    Names expected = tasks;
    for (size_t at = 0; at < 2; ++at) {
      map += concat("  ", packages[at], ": {root: ", folders[at], "}\n  ", packages[at + 2], ": {root: user", at,
                    ", depends: ", packages[at], ", lines: [", join(lines, ", "), "]}\n");
      paths.push_back(folders[at] + "/src/index.ts");
      expected.insert(expected.end(),
                      {paths.back(), concat(packages[at + 2], '@', lines[0]), concat(packages[at + 2], '@', lines[1])});
    }
    const size_t width = 40 + (random() % 120);
    const std::string text = previewed(map, paths, {.width = width});
    CAPTURE(text);
    const std::multiset<std::string> words = words_shown(text);
    for (const std::string& name : expected) CHECK(words.contains(name));
    // In its own row, and as the reason for each line of its user.
    for (size_t at = 0; at < 2; ++at) CHECK(words.count(packages[at]) == 3);
    for (const std::string_view line : split(text, '\n')) {
      const std::string_view after_label = trim(line.starts_with("  run ") ? line.substr(6) : line);
      CHECK((line.size() <= width || after_label.find(' ') == std::string_view::npos));
    }
  }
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
