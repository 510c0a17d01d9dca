#include <doctest/doctest.h>

#include "cli/lines_repo.h"

namespace ciplan::testing {
namespace {

TempRepo released_repo(const std::string& more_of_map = {}) {
  TempRepo repo = repo_with_lines(more_of_map);
  repo.git({"tag", "v12.0.0"});
  repo.git({"tag", "--message=annotated", "v13.0.0"});
  return repo;
}

void commit_file(const TempRepo& repo, const std::string& file, const std::string& text) {
  repo.write(file, text);
  repo.commit();
}

TEST_CASE("only a change of source makes a release pending") {
  const TempRepo repo = released_repo();
  repo.git({"tag", "v13.9.9", "HEAD^{tree}"});
  commit_file(repo, "new/tests/a.c", "1");
  commit_file(repo, "new/news/13.0.1.md", "Fixes.");
  commit_file(repo, "old/lib.c", "2\n");
  commit_file(repo, "old/lib.c", "1\n");
  CHECK(repo.ciplan({"release", "--pending"}).out == "Nothing is waiting to be released.\n");

  commit_file(repo, "new/lib.c", "2\n");
  commit_file(repo, "old/more.c", "1\n");
  CHECK(repo.ciplan({"release", "--pending"}).out ==
        "package  line  last tag  commits  next    notes\n"
        "lib      l12   v12.0.0   3        12.0.1  to write: old/news/12.0.1.md\n"
        "lib      l13   v13.0.0   1        13.0.1  written\n");
  CHECK(repo.ciplan({"release", "--pending", "--json", "--head", "HEAD~"}).out ==
        concat(R"({
  "version": 1,
  "head": ")",
               repo.id("HEAD~").hex(), R"(",
  "pending": [
    {"package": "lib", "line": "l13", "last_tag": "v13.0.0", "tag_is_elsewhere": false, "commits": 1, "next": "13.0.1", )",
               R"("next_tag": "v13.0.1", "released_with": [], "notes": "new/news/13.0.1.md", "has_notes": true}
  ],
  "warnings": []
}
)"));
}

TEST_CASE("a change behind a symlink is source") {
  const TempRepo repo = repo_with_lines();
  commit_file(repo, "LICENSE", "before any link");
  repo.symlink("old/LICENSE", "../LICENSE");
  repo.symlink("new/LICENSE", "../LICENSE");
  commit_file(repo, "LICENSE", "1");
  repo.git({"tag", "v13.0.0"});
  commit_file(repo, "LICENSE", "2");
  CHECK(pending_in(repo) == "lib l12 - 3 12.0.0; lib l13 v13.0.0 1 13.0.1");
}

TEST_CASE("lines that are released together are one entry") {
  const TempRepo repo =
      released_repo("  core: {root: {l12: c12, l13: c13}, release: {tag: 'core-{version}', by_line: false}}\n");
  repo.git({"tag", "core-1.0.0rc1"});
  commit_file(repo, "c12/a.c", "1");
  commit_file(repo, "c13/a.c", "1");
  CHECK(pending_in(repo) == "core - core-1.0.0rc1 2 1.0.0");
}

TEST_CASE("the last tag may be on another branch") {
  const TempRepo repo = released_repo();
  repo.git({"switch", "--quiet", "--create", "backport"});
  commit_file(repo, "old/fix.c", "1");
  repo.git({"tag", "v12.0.1"});
  repo.git({"switch", "--quiet", "main"});
  CHECK(pending_in(repo).empty());

  commit_file(repo, "old/lib.c", "2\n");
  CHECK(repo.ciplan({"release", "--pending"}).out ==
        "package  line  last tag  commits  next    notes\n"
        "lib      l12   v12.0.1*  1        12.0.2  to write: old/news/12.0.2.md\n"
        "\n* Not an ancestor of the head: the commits are those that the tag lacks.\n");

  // The merge has the source of neither parent, so it counts too.
  repo.git({"merge", "--quiet", "--no-edit", "backport"});
  CHECK(listed_fields(repo.ciplan({"release", "--pending", "--json"}), "pending",
                      {"last_tag", "tag_is_elsewhere", "commits"}) == "v12.0.1 false 2");
}

TEST_CASE("a merge that only brings commits in is not counted") {
  const TempRepo repo = released_repo();
  repo.git({"switch", "--quiet", "--create", "topic"});
  commit_file(repo, "new/lib.c", "2\n");
  repo.git({"switch", "--quiet", "main"});
  repo.git({"merge", "--quiet", "--no-edit", "--no-ff", "topic"});
  CHECK(pending_in(repo) == "lib l13 v13.0.0 1 13.0.1");
}

TEST_CASE("a clone that lacks history does not guess the count") {
  const TempRepo repo = released_repo();
  commit_file(repo, "old/lib.c", "2\n");
  commit_file(repo, "new/lib.c", "2\n");
  repo.git({"tag", "v13.0.1"});
  repo.write("new/news/13.0.2.md", "Fixes.");
  commit_file(repo, "new/lib.c", "3\n");

  const TempRepo shallow = repo.clone({"--depth=2"});
  CHECK(pending_in(shallow) == "lib l12 - - 12.0.0; lib l13 v13.0.1 1 13.0.2");
  CHECK(shallow.ciplan({"release", "--pending"}).err ==
        "ciplan: warning: the last tags are those that are here, and this clone is shallow\n"
        "  hint: fetch them all: git fetch --tags\n"
        "ciplan: warning: some commits cannot be counted, since this clone lacks part of the history\n"
        "  hint: fetch the history: git fetch --unshallow\n");
  shallow.git({"fetch", "--quiet", "--depth=1", "origin", "tag", "v12.0.0"});
  CHECK(pending_in(shallow) == "lib l12 v12.0.0 - 12.0.1; lib l13 v13.0.1 1 13.0.2");

  const Outcome blobless = repo.clone({"--filter=blob:none", "--sparse"}).ciplan({"release", "--pending", "--json"});
  CHECK(listed_fields(blobless, "pending", {"commits", "has_notes"}) == "1 false; 1 -");
  CHECK(pending_in(repo.clone({"--filter=tree:0"})) == "lib l12 v12.0.0 - 12.0.1; lib l13 v13.0.1 - 13.0.2");
}

TEST_CASE("a map without releases gets a warning") {
  const TempRepo repo;
  commit_file(repo, "ciplan.yml", "{version: 1, packages: {a: {root: a}}}");
  CHECK(repo.ciplan({"release", "--pending"}).err.starts_with("ciplan: warning: no package has a 'release'\n"));
}

}  // namespace
}  // namespace ciplan::testing
