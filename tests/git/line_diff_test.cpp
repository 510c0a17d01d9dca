#include "git/history/line_diff.h"

#include <doctest/doctest.h>

#include <random>

#include "helpers/temp_repo.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

// Keeps most lines of `lines`. New ones are drawn from `kinds` different ones, so a low number gives many repeats.
std::string randomly_edited(const std::string& lines, std::mt19937& random, uint32_t kinds) {
  std::string text;
  for (const std::string_view line : split(lines, '\n')) {
    if (random() % 12 == 0) text += concat(random() % kinds, '\n');
    if (random() % 12 != 0 && !line.empty()) text += concat(line, '\n');
  }
  if (!text.empty() && random() % 8 == 0) text.pop_back();
  return text;
}

std::string random_lines(std::mt19937& random, uint32_t kinds) {
  std::string text;
  for (size_t count = random() % 30; count > 0; --count) text += concat(random() % kinds, '\n');
  return text;
}

TEST_CASE("edits share a hunk when their context meets") {
  CHECK(unified_hunks("a\n", "a\n").empty());
  CHECK(unified_hunks("", "a\n") == "@@ -0,0 +1 @@\n+a\n");
  CHECK(unified_hunks("a\n1\n2\n3\n4\n5\n6\nb\n", "1\n2\n3\n4\n5\n6\n") ==
        "@@ -1,8 +1,6 @@\n-a\n 1\n 2\n 3\n 4\n 5\n 6\n-b\n");
  CHECK(unified_hunks("a\n1\n2\n3\n4\n5\n6\n7\nb\n", "1\n2\n3\n4\n5\n6\n7\n") ==
        "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,4 +5,3 @@\n 5\n 6\n 7\n-b\n");
}

TEST_CASE("an edit that both sides made among repeated lines is made once") {
  CHECK(merge_lines("a\nx\nx\nx\nb\n1\nc\n", "a\nx\nx\nx\nx\nb\n1\nc\n", "A\nx\nx\nx\nx\nb\n1\nC\n") ==
        "A\nx\nx\nx\nx\nb\n1\nC\n");
  CHECK_FALSE(merge_lines("1\n2\n", "a\n2\n", "1\nb\n"));
}

TEST_CASE("past the limit of changes, the whole text is one edit") {
  std::string lines;
  for (size_t line = 0; line < 5000; ++line) lines += "x\n";
  CHECK(unified_hunks("a\n", "a\n" + lines).starts_with("@@ -1 +1,5001 @@\n-a\n+a\n+x\n"));
  CHECK_FALSE(merge_lines("a\nb\nc\n", "a\nb\nc\n" + lines, "A\nb\nc\n"));
}

TEST_CASE("property: git applies the hunks") {
  const testing::TempRepo repo;
  std::mt19937 random(1);
  std::vector<std::string> wanted;
  std::string patch;
  for (size_t round = 0; round < 200; ++round) {
    const std::string before = random_lines(random, 4);
    const std::string& after = wanted.emplace_back(randomly_edited(before, random, 4));
    repo.write(concat(round), before);
    if (before != after) patch += concat("--- a/", round, "\n+++ b/", round, '\n', unified_hunks(before, after));
  }
  repo.git({"apply"}, {.input = patch});
  for (size_t round = 0; round < wanted.size(); ++round) CHECK(repo.read(concat(round)) == wanted[round]);
}

TEST_CASE("property: where no line repeats, a merge is git's") {
  const testing::TempRepo repo;
  std::mt19937 random(2);
  size_t merged = 0;
  for (size_t round = 0; round < 100; ++round) {
    const std::string ancestor = random_lines(random, UINT32_MAX);
    const std::string ours = randomly_edited(ancestor, random, UINT32_MAX);
    const std::string theirs = randomly_edited(ancestor, random, UINT32_MAX);
    repo.write("ancestor", ancestor);
    repo.write("ours", ours);
    repo.write("theirs", theirs);
    const testing::Outcome git = testing::run({"git", "merge-file", "-p", "ours", "ancestor", "theirs"}, {repo.path()});
    CHECK(merge_lines(ancestor, ours, theirs) == (git.exit == 0 ? std::optional(git.out) : std::nullopt));
    merged += git.exit == 0 ? 1 : 0;
  }
  CHECK(merged > 20);
}

}  // namespace
}  // namespace ciplan::git
