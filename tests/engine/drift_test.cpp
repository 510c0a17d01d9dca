#include "engine/release/drift.h"

#include <doctest/doctest.h>

#include "engine/line_fixture.h"

namespace ciplan::testing {
namespace {

std::string drift_of(const std::string& base, const std::string& head, const std::string& keys = two_roots) {
  const Map map = map_of_lines(keys);
  const std::vector<PackageRoots> roots = read_line_roots(map, roots_of_words(base), roots_of_words(head));
  Names lines;
  for (const DriftFinding& finding : compare_lines(map, roots))
    lines.push_back(concat(name_of(severity_of(finding)), ": ", drift_text(map, finding)));
  for (const Problem& gap : drift_gaps(map, roots)) lines.push_back(gap.message);
  return join(lines, "\n");
}

TEST_CASE("a file that was the same and now differs is a warning") {
  CHECK(drift_of("a/x=1 b/x=1", "a/x=1 b/x=2") == "warning: b/x changed on B but not on A, where it was the same");
  CHECK(drift_of("a/x=1 b/x=1", "a/x=1* b/x=1") == "warning: a/x changed on A but not on B, where it was the same");
  CHECK(drift_of("a/x=1 b/x=1", "b/x=1") == "warning: a/x deleted on A but not on B, where it was the same");
  CHECK(drift_of("a/x=1 b/x=1", "a/x=2 b/x=3") == "warning: a/x was the same on A and B, and changed differently");
}

TEST_CASE("other changes on one side are notes") {
  CHECK(drift_of("a/x=1 b/x=2", "a/x=3 b/x=2") == "note: a/x changed on A but not on B, where it already differed");
  CHECK(drift_of("a/x=1 b/x=2", "b/x=2") == "note: a/x deleted on A but not on B, where it already differed");
  CHECK(drift_of("", "b/x=1") == "note: b/x added on B but not on A");
  CHECK(drift_of("", "a/x=1 b/x=2") == "note: a/x added on A and B, but not alike");
  CHECK(drift_of("", "a/\x1b##[x]=1") == "note: " + printable("a/\x1b##[x]") + " added on A but not on B");
}

TEST_CASE("what is no drift") {
  CHECK(drift_of("a/x=1 b/x=1 a/y=1 b/y=1", "a/x=2* b/x=2* a/z=1 b/z=1").empty());
  CHECK(drift_of("a/x=1 b/x=2", "a/x=3 b/x=4").empty());
  CHECK(drift_of("a/x=1 b/x=2", "a/x=2 b/x=2").empty());
  CHECK(drift_of("a/x=1 b/x=2", "a/x=1 b/x=2").empty());
  CHECK(drift_of("a/x=1 a/y=1", "a/x=2").empty());
  CHECK(drift_of("a/x=1 b/x=1", "a/x=2 b/x=1", "root: {R: a, B: b}").empty());
  CHECK(drift_of("", "a/1.0.0.md=1", "root: {A: a, B: b}, release: {tag: 'v{version}', notes: '{root}/{version}.md'}")
            .empty());
}

TEST_CASE("three lines give one finding of each kind for a file") {
  CHECK(drift_of("a/x=1 b/x=1 c/x=1", "a/x=1 b/x=2 c/x=2", three_roots) ==
        "warning: b/x changed on B and C but not on A, where it was the same");
  CHECK(drift_of("a/x=0 b/x=1 c/x=1", "a/x=0 b/x=1 c/x=2", three_roots) ==
        "warning: c/x changed on C but not on B, where it was the same\n"
        "note: c/x changed on C but not on A, where it already differed");
  CHECK(drift_of("", "a/x=1", "root: {A: a, B: b, C: b}") == "note: a/x added on A but not on B and C");
}

TEST_CASE("shared files are checked on the whole head") {
  const std::string keys = "root: {A: a, B: b, C: c}, shared: ['s/*', keep, '!s/own']";
  const std::string differs = "a/s/x=1 b/s/x=1* c/s/x=1 a/s/own=1";
  CHECK(drift_of(differs, differs, keys) == "error: a/s/x is shared, but differs on B");
  CHECK(drift_of("a/s/x=1 b/s/x=1 c/s/x=1", "a/s/x=1 b/s/x=1 c/s/x=2", keys) ==
        "error: c/s/x is shared, but differs on A and B");
  CHECK(drift_of("", "a/new=1 b/s/x=1 c/s/x=2", keys) ==
        "error: b/s/x is shared, but is missing on A\nerror: b/s/x is shared, but differs on C\n"
        "note: a/new added on A but not on B and C");
  CHECK(drift_of("", "", keys) == "'s/*' under 'shared' matches no file on any line of lib");
}

TEST_CASE("a new root is held only to the shared files") {
  CHECK(drift_of("a/x=1", "a/x=1 new/x=2 new/y=1", "root: {A: a, C: new}, shared: keep") ==
        "error: a/keep is shared, but is missing on C\n"
        "the root 'new' of lib has no files in the base, so only 'shared' is checked there");
}

TEST_CASE("a root inside another is not part of it") {
  CHECK(drift_of("a/x=1 a/old/x=1 a/gone/x=1", "a/x=1 a/old/x=2 a/gone/x=2", "root: {R: a/gone, A: a/old, C: a}") ==
        "warning: a/old/x changed on A but not on C, where it was the same");
}

TEST_CASE("nothing is listed unless a package has two roots") {
  size_t calls = 0;
  const ListRoot list = [&](std::string_view) {
    ++calls;
    return FileVersions();
  };
  CHECK(read_line_roots(map_of_lines("root: a, lines: [A, B]"), list, list).empty());
  CHECK(calls == 0);
}

}  // namespace
}  // namespace ciplan::testing
