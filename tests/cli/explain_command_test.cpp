#include <doctest/doctest.h>

#include "formats/json.h"
#include "helpers/desk.h"

namespace ciplan::testing {

TEST_CASE("explain shows a task's chain, with lines of the map") {
  CHECK(desk_repo().ciplan({"explain", "app:test", "lib/lib.c"}).out == R"(If lib/lib.c changed

app:test runs in 1 job.
  file     lib/lib.c
  owner    lib, by the root lib (ciplan.yml:3)
  rule     no rule matches, so it counts as 'source'
  depends  app depends on lib (ciplan.yml:4)
  input    app:test reads these files of lib (ciplan.yml:8)
  jobs     app:test
)");
}

TEST_CASE("explain says why not, for the work on disk") {
  const TempRepo repo = desk_repo();
  repo.write("tool/notes.md", "");
  CHECK(repo.ciplan({"explain", "tool:test"}).out.ends_with(R"(: 1 path, uncommitted

tool:test does not run: no changed path reaches it.
These changes come close:
  file     tool/notes.md
  rule     'match: **/*.md' matches, so it runs nothing (ciplan.yml:10)
It runs if:
  input    'source' changes in tool (ciplan.yml:8)
  input    'tests' changes in tool (ciplan.yml:8)
  needs    tool:build is selected by a change
  rule     a path fits 'match: ci/' (ciplan.yml:12)
  rule     a path changes that no package or rule claims
  file     ciplan.yml changes
)"));
  CHECK(repo.ciplan({"explain", "lib:build", "app/app.c"}).out.starts_with(R"(If app/app.c changed

lib:build is reused: app:test needs it; it is unchanged since the base.
That assumes a baseline)"));
}

TEST_CASE("explain groups paths, and says how to give one an owner") {
  const TempRepo repo = desk_repo();
  CHECK(repo.ciplan({"explain", "app/a.c", "app/b.c", "x.lock"}).out ==
        R"(If app/a.c (new), app/b.c (new), x.lock (new) changed

x.lock
  owner    none
  rule     no rule matches and 'unowned' applies, so it runs everything
  runs     6 jobs: everything
  advice   if it belongs to a package, give it that owner
             extra_paths: ['x.lock']
  advice   otherwise list the tasks that it affects, or none, in a rule
             - {match: 'x.lock', run: none}

app/a.c and 1 more
  owner    app, by the root app (ciplan.yml:4)
  rule     no rule matches, so it counts as 'source'
  runs     2 jobs: app:build, app:test

In all: 6 jobs. 'ciplan explain TASK' follows one task.
)");
  CHECK(repo.ciplan({"explain", "tool:test", "ci/x"}).out.ends_with(R"(The plan is full because of ci/x.
  advice   to run less, list the tasks that it affects, or none, in an earlier
           rule (ciplan.yml:12)
             - {match: 'ci/x', run: none}
)"));
  CHECK(repo.ciplan({"explain", "README.md", "app/app.c"})
            .out.starts_with("If README.md, app/app.c changed\n\napp/app.c\n"));
  repo.symlink("tool/notes.md", "../README.md");
  CHECK(repo.ciplan({"explain", "README.md"}).out.find("  link     it also changes the link tool/notes.md\n") !=
        std::string::npos);
}

TEST_CASE("explain cuts a long chain in the middle") {
  const TempDir directory;
  directory.write("ciplan.yml", "version: 1\n" + chain_map(50));
  const std::string cut = "  ...      39 more steps; --long shows them\n";
  CHECK(directory.ciplan({"explain", "p49:test", "p0/f"}).out.find(cut) != std::string::npos);
  CHECK(directory.ciplan({"explain", "p49:test", "p0/f", "--long"}).out.find("...") == std::string::npos);
  CHECK(directory.ciplan({"explain", "test", "p0/f"}).out.ends_with("... and 40 more tasks; --long shows them.\n"));
}

TEST_CASE("explain --json holds the same") {
  const TempRepo repo = desk_repo();
  const Value tasks =
      parse_json("out", repo.ciplan({"explain", "--json", "app", "app:test", "app/tests/t.c"}).out)["tasks"];
  REQUIRE(tasks.items.size() == 2);
  CHECK(tasks.items[0]["action"].text == "reuse");
  CHECK(tasks.items[0]["would_run_if"].items.at(0)["text"].text == "'source' changes in app or lib");
  CHECK(tasks.items[1]["chain"].items.at(2)["at"].text == "ciplan.yml:11");
  const Value full = parse_json("out", repo.ciplan({"explain", "--json", "ci/x"}).out);
  CHECK(full["mode"].text == "full");
  CHECK(full["advice"].items.at(0)["yaml"].text == "- {match: 'ci/x', run: none}");
  CHECK(full["paths"].items.at(0)["tasks"].items.size() == 6);
}

TEST_CASE("explain takes no slip for a path") {
  const TempRepo repo = desk_repo();
  const Outcome outcome = repo.ciplan({"explain", "tset"});
  CHECK(outcome.exit == 2);
  CHECK(outcome.out.empty());
  CHECK(outcome.err ==
        "ciplan: error: 'tset' is no task, package or file\n"
        "  hint: for a file that does not exist yet write './tset'; otherwise did you mean 'test'?\n");
  CHECK(first_line_of(repo.ciplan({"explain", "ap:test"}).err) == "ciplan: error: unknown package 'ap'");
  CHECK(first_line_of(repo.ciplan({"explain", "lib/"}).out) == "If lib changed: 2 paths");
}

}  // namespace ciplan::testing
