#include "support/glob.h"

#include <doctest/doctest.h>

#include "support/error.h"
#include "support/text.h"

namespace ciplan {
namespace {

std::string glob_fault(const std::string& pattern) {
  try {
    return Glob(pattern).pattern() + " was taken";
  } catch (const Error& error) {
    return error.problems()[0].message.substr(error.problems()[0].message.find("' ") + 2);
  }
}

}  // namespace

TEST_CASE("globs") {
  struct Case {
    std::string glob;
    std::vector<std::string> matched;
    std::vector<std::string> others;
  };
  const std::vector<Case> cases = {
      {"foo", {"foo"}, {"Foo", "foobar", "x/foo", "foo/x"}},
      {"*.md", {"a.md", ".md", ".hidden.md", "a\nb.md"}, {"a/b.md", "a.mdx"}},
      {"**/*.md", {"a.md", "a/b/c.md", ".github/a.md"}, {"a.md/b"}},
      {"docs/", {"docs/a", "docs/a/b"}, {"docs", "docsx/a", "x/docs/a"}},
      {"a/**/b", {"a/b", "a/x/y/b", "a/b/b"}, {"a/xb", "b"}},
      {"**/{test,tests}/**", {"test/a", "x/tests/a/b"}, {"test", "x/tests", "testing/a"}},
      {"**", {"a", "a/b"}, {""}},
      {"{a,b/{c,d}}/", {"a/x", "b/d/x"}, {"b/x"}},
      {"x{,.c}", {"x", "x.c"}, {"x."}},
      {"?.c", {"a.c", "\u00e9.c", "\xff.c"}, {".c", "ab.c"}},
      {"[a-c\u00e9][!0-9]", {"ax", "\u00e9-"}, {"dx", "a1", "a/"}},
      {"[]a]", {"]", "a"}, {"b"}},
      {R"(\[id\]/\*\{)", {"[id]/*{"}, {"i/x{"}},
      {"./a//b", {"a/b"}, {"a"}},
      {"/a", {"a"}, {"x/a"}},
  };
  for (const Case& each : cases) {
    for (const std::string& path : each.matched) CHECK_MESSAGE(Glob(each.glob).matches(path), each.glob, " on ", path);
    for (const std::string& path : each.others)
      CHECK_FALSE_MESSAGE(Glob(each.glob).matches(path), each.glob, " on ", path);
  }
  CHECK(Glob("linux*", GlobKind::text).matches("linux/arm64"));
  CHECK(Glob("", GlobKind::text).matches(""));
}

TEST_CASE("what a match must hold is taken from plain characters only") {
  CHECK(Glob("**/[abc]x").matches("d/bx"));
  CHECK(Glob("*a\\*b").matches("xa*b"));
  CHECK(Glob("?ab?cd").matches("xab-cd"));
  CHECK(Glob("**/a/**/b").matches("a/b"));
  CHECK_FALSE(Glob("*.md").matches("a.md.txt"));
}

TEST_CASE("a malformed glob is refused") {
  CHECK(glob_fault("") == "is empty");
  CHECK(glob_fault("a[b") == "has a '[' that is not closed");
  CHECK(glob_fault("{a,b") == "has a '{' that is not closed");
  CHECK(glob_fault("a}") == "has a '}' that closes nothing");
  CHECK(glob_fault("src\\lib") == "has a backslash that escapes nothing");
  CHECK(glob_fault("docs/**.md") == "has '**' inside a name");
  CHECK(glob_fault("../a") == "has '..'");
  CHECK(glob_fault(replace_all(std::string(11, 'x'), "x", "{a,b}")) == "expands past the limit of 1024 alternatives");
  CHECK(glob_fault(std::string(17, '{') + std::string(17, '}')) == "nests braces past the limit of 16");
  CHECK(glob_fault(std::string(4097, 'a')) == "is longer than the limit of 4096 bytes");
}

// A backtracking matcher would not finish these.
TEST_CASE("matching has no exponential case") {
  const auto repeated = [](const std::string& part, size_t times) {
    return replace_all(std::string(times, 'x'), "x", part);
  };
  CHECK_FALSE(Glob(repeated("a*", 100) + "b").matches(repeated("a", 1000)));
  CHECK_FALSE(Glob(repeated("**/a/", 100) + "b").matches(repeated("a/", 500) + "c"));
}

TEST_CASE("an exclusion subtracts wherever it stands, also from what a list covers") {
  GlobList list;
  list.add("!vendor/keep/");
  list.add("vendor/");
  CHECK(list.matches("vendor/a"));
  CHECK_FALSE(list.matches("vendor/keep/a"));
  CHECK(list.covers("vendor/other"));
  CHECK_FALSE(list.covers("vendor"));
  CHECK(list.may_match_below(""));
  CHECK_FALSE(list.may_match_below("vendor/keep"));
  CHECK_FALSE(list.may_match_below("src"));
  CHECK(list.names("vendor"));
  CHECK_FALSE(list.names("vendor/other"));
}

}  // namespace ciplan
