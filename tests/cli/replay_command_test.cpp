#include <doctest/doctest.h>

#include "formats/json.h"
#include "helpers/desk.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

void commit_on_day(const TempRepo& repo, int day, const Names& paths, const std::string& text) {
  for (const std::string& path : paths) repo.write(path, text);
  repo.git({"add", "-A"});
  repo.git({"commit", "-m", "<script>" + text},
           {.env = {{"GIT_COMMITTER_DATE", concat(1700000000 + (day * 86400), " +0000")}}});
}

// A change, its revert, two full runs, and a note after the receipts have expired.
const TempRepo& replayed_repo() {
  static const TempRepo repo = [] {
    TempRepo made = desk_repo();
    commit_on_day(made, 1, {"tool/tool.c"}, "2");
    commit_on_day(made, 2, {"tool/tool.c"}, "1");
    commit_on_day(made, 3, {"ci/run", "<i>.lock"}, "3");
    commit_on_day(made, 4, {"<i>.lock"}, "4");
    commit_on_day(made, 12, {"README.md"}, "5");
    return made;
  }();
  return repo;
}

std::string jobs_by_commit(const Outcome& outcome, std::string_view strategy) {
  const Value replay = parse_json("out", outcome.out);
  std::string jobs;
  for (const Value& commit : replay["commits"].items) jobs += commit[strategy]["jobs"].text;
  return jobs;
}

}  // namespace

TEST_CASE("replay sums up modes, work and forcing paths") {
  const Outcome outcome = replayed_repo().ciplan({"replay", "HEAD~5.."});
  CHECK(outcome.err.empty());
  CHECK(outcome.out == R"(HEAD~5..: 5 commits, 2023-11-15 to 2023-11-26

full       2  40%  ================
selective  2  40%  ================
nothing    1  20%  ========

           everything   by diff  with receipts
jobs               30  16   53%       20   67%
minutes            75  40   53%       50   67%
task runs          30  16   53%       20   67%
  build            15   8   53%       10   67%
  test             15   8   53%       10   67%

Paths that forced full runs
commits  alone  why            path
      2      1  no owner       <i>.lock
      1      0  rule, line 12  ci/run
Alone: no other path forced that run. 'ciplan explain PATH' shows what to do.

By diff: each commit against its first parent, whose artifacts can be reused.
With receipts: everything, less what passed on the commits of the last 7 days.
)");
}

TEST_CASE("in a replay receipts spare a revert, and expire") {
  const Outcome outcome = replayed_repo().ciplan({"replay", "HEAD~5..main", "--json"});
  CHECK(jobs_by_commit(outcome, "by_diff") == "22660");
  CHECK(jobs_by_commit(outcome, "with_receipts") == "20666");
  CHECK(outcome.out.find(R"("modes": {"full": 2, "selective": 2, "nothing": 1})") != std::string::npos);
}

TEST_CASE("replay compares a root with the empty tree, and a shallow boundary with nothing") {
  const Outcome whole = replayed_repo().ciplan({"replay", "main", "--json"});
  CHECK(jobs_by_commit(whole, "by_diff") == "622660");
  CHECK(parse_json("out", whole.out)["forcing_paths"].items.size() == 2);
  const Outcome shallow = replayed_repo().clone({"--depth=2"}).ciplan({"replay", "main", "--json"});
  CHECK(jobs_by_commit(shallow, "by_diff") == "0");
  CHECK(shallow.err.starts_with("ciplan: warning: this clone is shallow, so "));
  CHECK(replayed_repo().clone({"--depth=1"}).ciplan({"replay", "main"}).exit == 3);
}

TEST_CASE("replay uses the map on disk, and follows links") {
  const TempRepo repo = desk_repo();
  repo.symlink("tool/notes.md", "../README.md");
  repo.commit();
  commit_on_day(repo, 0, {"README.md"}, "2");
  commit_on_day(repo, 0, {"stray"}, "2");
  repo.write("ciplan.yml", repo.read("ciplan.yml") + "unowned: error\n");
  const Outcome outcome = repo.ciplan({"replay", "HEAD~2..", "--json"});
  CHECK(jobs_by_commit(outcome, "by_diff") == "26");
  CHECK(jobs_by_commit(outcome, "with_receipts") == "26");
  CHECK(outcome.err.starts_with("ciplan: warning: 'unowned' is 'error'"));
}

TEST_CASE("replay --html writes one page in which text stays text") {
  const TempDir out;
  CHECK(replayed_repo().ciplan({"replay", "main", "--html", out.path("a/r.html")}).exit == 0);
  const std::string page = out.read("a/r.html");
  CHECK(page == replayed_repo().ciplan({"replay", "main", "--html", "-"}).out);
  for (const char* wanted : {"<code>&#60;i&#62;.lock</code>", "&#60;script&#62;5", "<b>3</b>ran everything (50%)",
                             "<title>Up to 2023-11-26, 90 everything, 55 by diff, 65 with receipts</title>"})
    CHECK_MESSAGE(page.find(wanted) != std::string::npos, std::string(wanted));
  for (const char* unwanted : {"<script", "src=", "href=", "url("}) CHECK(page.find(unwanted) == std::string::npos);
  const Outcome refused = replayed_repo().ciplan({"replay", "main", "--html", out.path("a/r.html/below")});
  CHECK(refused.exit == 3);
  CHECK(refused.out.empty());
}

TEST_CASE("replay refuses a bad range") {
  const auto refusal = [](const std::string& range) {
    const Outcome outcome = replayed_repo().ciplan({"replay", range});
    return concat(outcome.exit, outcome.out, ' ', first_line_of(outcome.err));
  };
  CHECK(refusal("main..HEAD~2") == "2 ciplan: error: the range 'main..HEAD~2' holds no commit");
  CHECK(refusal("a...b") == "2 ciplan: error: 'a...b' is not one line of history");
  CHECK(refusal("nope..") == "2 ciplan: error: the revision 'nope' names no commit in this repository");
}

}  // namespace ciplan::testing
