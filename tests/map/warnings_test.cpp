#include <doctest/doctest.h>

#include "helpers/maps.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

std::string warnings_of(const std::string& text, const Settings& settings = {}) {
  Names lines;
  for (const Problem& warning : plan_everything(map_of(text), settings).warnings)
    lines.push_back(concat(warning.place.line, ": ", warning.message));
  return join(lines, "\n");
}

const std::string two_systems = "packages: {a: {root: a}}\nmatrices: {build: , test: {axes: {os: [linux, windows]}";

TEST_CASE("a block of globs is a list, and @(a|b) is a choice") {
  const Map map = map_of(R"(unowned: none
tasks: {build: false}
packages:
  a:
    root: |
      a
    extra_paths: |
      # Headers
      c/include/
      c/*.@(h|hpp)

      !c/private.h
)");
  CHECK(map.warnings.empty());
  for (const char* path : {"a/x", "c/include/x", "c/x.h", "c/x.hpp"}) CHECK(runs(map, {path}) == "a:test");
  for (const char* path : {"c/private.h", "c/x.c"}) CHECK(runs(map, {path}).empty());
}

TEST_CASE("a glob that cannot mean what was meant gets a warning") {
  const auto of = [](const std::string& glob) { return warnings_of("packages: {a: {extra_paths: [" + glob + "]}}"); };
  for (const char* glob : {"'+(a|b)/'", "'src/!(a)/*'", "'(a|b)/'", "'a|b'"})
    CHECK(of(glob) == concat("2: the glob ", glob, " takes '(', '|' and ')' as plain characters"));
  for (const char* glob : {"'a/ b/'", "'a/*.c,b/*.c'", "'a, b'", "'- a/'", "'\"a/\"'"})
    CHECK(of(glob) == concat("2: the glob ", glob, " is one glob, with its blanks, commas and quotes"));
  CHECK(of(R"("{a,\nb}/")").empty());
  CHECK(of(R"("{a,\nb}/\nc/")").ends_with("holds a line break"));
  for (const char* glob : {"'My Documents/*.md'", "'app/(shop)/'", "'{a/x,b/y}'", R"('a/\ b/')", R"('a\|b')"})
    CHECK(of(glob).empty());
}

TEST_CASE("a column or a value that no row has gets a warning") {
  CHECK(warnings_of(two_systems + ", exclude: {OS: linux}}}") ==
        "3: no row has the column 'OS', so this excludes nothing");
  const std::string misspelt = two_systems + "}}\ntasks: {test: {where: {oss: linux}}}";
  CHECK(warnings_of(misspelt) == "4: no row has the column 'oss', so this 'where' takes every row");
  CHECK(warnings_of(misspelt, {{"oss", "linux"}}).empty());
  CHECK(warnings_of(two_systems + "}}\ntasks: {test: {where: {os: [linux, widnows]}}}") ==
        "4: no row has 'widnows' in the column 'os'");
}

TEST_CASE("keys that undo themselves get a warning") {
  CHECK(warnings_of(two_systems + ", jobs: []}}") == "3: 'jobs' is empty, so the gate looks for the job 'test'");
  CHECK(warnings_of("packages: {a: {extra_paths: '**'}}") ==
        "2: these 'extra_paths' give every file the owner 'a', so 'unowned' no longer applies");
  CHECK(warnings_of("packages: {a: {extra_paths: '**'}}\nunowned: none").empty());
}

TEST_CASE("what fits no row is told the values that there are") {
  CHECK(mistakes_of(two_systems + "}}\ntasks: {test: {where: {os: mac}}}")
            .ends_with("| 'os' must be mac, and the rows have linux, windows"));
  CHECK(mistakes_of(two_systems + "}}\nrules: [{match: x, run: [test], where: {os: mac}}]")
            .ends_with("| 'os' must be mac, and the rows have linux, windows"));
}

TEST_CASE("no hint suggests the opposite of a '!'") {
  CHECK(mistakes_of("packages: {b: }\ntasks: {test: {needs: '!b:build'}}") ==
        "3:23 unknown package '!b' | '!' does not subtract here: list what is meant");
}

}  // namespace
}  // namespace ciplan::testing
