#include <doctest/doctest.h>

#include <algorithm>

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

Value replay_of(const TempRepo& repo, Names words) {
  words.insert(words.begin(), {"replay", "--json"});
  const Outcome outcome = repo.ciplan(words);
  REQUIRE_MESSAGE(outcome.exit == 0, outcome.err);
  return parse_json("out", outcome.out);
}

// "name=jobs name=jobs"
std::string jobs_by_cause(const Value& replay, std::string_view by) {
  Names parts;
  parts.reserve(replay["costs"][by].items.size());
  for (const Value& cost : replay["costs"][by].items)
    parts.push_back(concat(cost["name"].text, '=', cost["jobs"].text));
  return join(parts, " ");
}

// The map, and then a commit for each list of paths. The tag `start` comes before those.
TempRepo repo_with_history(const std::string& map, const std::vector<Names>& commits) {
  TempRepo repo;
  repo.write("ciplan.yml", "version: 1\n" + map);
  repo.commit();
  repo.git({"tag", "start"});
  int number = 0;
  for (const Names& paths : commits) commit_on_day(repo, 0, paths, concat(++number));
  return repo;
}

const std::string two_packages = "packages:\n  lib: {root: libs/lib}\n  app: {root: app, depends: lib}\n";
const std::string six_rows = "matrices:\n  build:\n  test:\n    axes: {os: [a, b, c], py: [1, 2]}\n";

}  // namespace

TEST_CASE("replay sums up modes and work, and says what costs most") {
  const Outcome outcome = replayed_repo().ciplan({"replay", "HEAD~5.."});
  CHECK(outcome.err.empty());
  CHECK(outcome.out == R"(HEAD~5..: 5 commits, 2023-11-15 to 2023-11-26

full       2  40%  ================
selective  2  40%  ================
nothing    1  20%  ========

           everything   by diff  with receipts
minutes            75  40   53%       50   67%
jobs               30  16   53%       20   67%
  build            15   8   53%       10   67%
  test             15   8   53%       10   67%
task runs          30  16   53%       20   67%
  build            15   8   53%       10   67%
  test             15   8   53%       10   67%

What costs most, by diff
minutes  share  commits  rule
     23    56%        2  no owner and no rule
     10    25%        2  a package's source
    7.5    19%        1  line 12, match: ci/

minutes  share  commits  folder
     23    56%        2  (files at the top)
     10    25%        2  tool/*
    7.5    19%        1  ci/

minutes  share  commits  package
     30    75%        2  (no package)
     10    25%        2  tool

What to change
If <i>.lock cannot affect a planned job, write this as the last rule. It saves
15 minutes (38%) on 1 commit.
  - {outside: '<i>.lock', run: none}

By diff: each commit as a pull request, reusing its parent's artifacts.
With receipts: each as a push, less what passed in the last 7 days.
Each saving is measured alone, by diff. Only you can tell if its 'if' holds.
)");
}

TEST_CASE("replay --long lists the paths that forced full runs") {
  CHECK(replayed_repo().ciplan({"replay", "HEAD~5..", "--long"}).out.find(R"(
commits  alone  why            path
      2      1  no owner       <i>.lock
      1      0  rule, line 12  ci/run
)") != std::string::npos);
}

TEST_CASE("replay plans by diff as a pull request and with receipts as a push, and counts no nightly row") {
  const TempRepo repo = repo_with_history(
      two_packages + "repo_tasks:\n  title: {always: true}\n" + six_rows +
          "    sample: true\n  title: {events: [pull_request]}\n  nightly: {tasks: test, events: [schedule]}\n",
      {{"app/a.c"}});
  const Value replay = replay_of(repo, {"start.."});
  const auto jobs = [&](std::string_view strategy) { return json_text(replay[strategy]["jobs_by_matrix"]); };
  CHECK(jobs("everything") == R"({"build":2,"test":12,"title":1,"nightly":0})");
  CHECK(jobs("by_diff") == R"({"build":1,"test":3,"title":1,"nightly":0})");
  CHECK(jobs("with_receipts") == R"({"build":1,"test":6,"title":0,"nightly":0})");
  CHECK(replay["by_diff"]["deferred"].text == "3");
}

TEST_CASE("replay shares each plan out among rules, folders and packages") {
  const TempRepo repo = repo_with_history(
      two_packages, {{"libs/lib/src/a.c", "libs/lib/Makefile"}, {"app/tests/t.c"}, {"x.lock", "ci/run", "app/a.c"}});
  const Value replay = replay_of(repo, {"start.."});
  CHECK(jobs_by_cause(replay, "by_rule") ==
        "a package's source=4 no owner and no rule=4 built in, inside: {test,tests}/=1");
  CHECK(jobs_by_cause(replay, "by_folder") == "(files at the top)=2 ci/=2 libs/lib/*=2 libs/lib/src/=2 app/tests/=1");
  CHECK(jobs_by_cause(replay, "by_package") == "(no package)=4 lib=4 app=1");
}

TEST_CASE("replay charges a task of no package to its own key, and a push runs what a condition dropped") {
  const TempRepo repo = repo_with_history(R"(unowned: none
repo_tasks:
  docs: {paths: Doc/}
  lint: {always: true}
  wheels: {paths: py/, if_unchanged: [Doc/]}
)",
                                          {{"Doc/a", "py/a"}, {"py/a"}, {"other"}});
  const Value replay = replay_of(repo, {"start.."});
  CHECK(jobs_by_cause(replay, "by_rule") == "line 5, always=3 line 4, paths: Doc/=1 line 6, paths: py/=1");
  CHECK(jobs_by_cause(replay, "by_folder") == "(any change)=3 Doc/=1 py/=1");
  CHECK(replay["by_diff"]["runs_by_task"]["wheels"].text == "1");
  CHECK(replay["with_receipts"]["runs_by_task"]["wheels"].text == "2");
}

TEST_CASE("each line that replay offers saves what it says, once it is written") {
  const auto offered = [](const std::string& before_rules, const std::string& rules) {
    const std::string map = concat(before_rules, rules.empty() ? "" : "rules:\n", rules, six_rows);
    const TempRepo repo = repo_with_history(map, {{"libs/lib/docs/a.rst"},
                                                  {"libs/lib/examples/a.c"},
                                                  {"app/README.md"},
                                                  {"notes/a", "notes/b"},
                                                  {"notes/c", "app/a.c"},
                                                  {"libs/it's[1]"},
                                                  {".github/a.yml"},
                                                  {"app/tests/t.c"}});
    const Value replay = replay_of(repo, {"start.."});
    Names lines;
    lines.reserve(replay["savings"].items.size());
    for (const Value& saving : replay["savings"].items) {
      const std::string& yaml = saving["yaml"].text;
      std::string edited = replace_all(map, "matrices:", yaml + "\nmatrices:");
      if (saving["where"].text == "as the first rule")
        edited = replace_all(map, "rules:\n", concat("rules:\n", yaml, '\n'));
      if (saving["where"].text == "in that matrix") edited = concat(map, "    ", yaml, '\n');
      repo.write(".git/edited.yml", "version: 1\n" + edited);
      const Value again = replay_of(repo, {"start..", "--config", ".git/edited.yml"});
      CHECK_MESSAGE(std::stoi(replay["by_diff"]["jobs"].text) - std::stoi(again["by_diff"]["jobs"].text) ==
                        std::stoi(saving["jobs"].text),
                    edited);
      lines.push_back(yaml.substr(yaml.rfind('\n') + 1));
    }
    std::ranges::sort(lines);
    return join(lines, "\n");
  };
  CHECK(offered(two_packages, "") == R"(- {inside: '**/*.md', skip_symlinks: true, run: none}
- {inside: 'docs/', run: none}
- {inside: 'examples/', as: tests}
- {outside: '.github/a.yml', run: none}
- {outside: 'libs/it''s\[1\]', run: none}
- {outside: 'notes/', run: none}
sample: true)");
  const std::string with_top = offered(two_packages + "  top: {root: .}\n", "- {match: .github/, run: all}\n");
  CHECK(with_top.find("- {inside: 'notes/', packages: 'top', run: none}") != std::string::npos);
  CHECK(with_top.find("- {match: '.github/a.yml', run: none}") != std::string::npos);
}

TEST_CASE("replay's tables keep long names whole") {
  const std::string first = "opentelemetry-instrumentation-client-of-the-aiohttp-library";
  const std::string second = replace_all(first, "client", "server");
  const std::string map = concat("packages: {", first, ": {root: a}, ", second, ": {root: b}}\nmatrices: {", first,
                                 ": {tasks: build}, ", second, ": {tasks: test}}\n");
  const TempRepo repo = repo_with_history(map, {{"a/f"}, {"b/f"}});
  const std::string text = repo.ciplan({"replay", "start.."}, {.env = {{"COLUMNS", "60"}}}).out;
  for (const std::string& name : {first, second}) {
    CHECK(text.find(concat("\n  ", name, "  ")) != std::string::npos);  // The matrix, before its figures.
    CHECK(text.find(concat("\n  ", name, '\n')) != std::string::npos);  // The package, below its own.
  }
}

TEST_CASE("replay --compare says what a second map saves, and where it skips") {
  const std::string rules = "rules:\n- {match: ci/, run: [test], where: {os: a}}\n";
  const TempRepo repo = repo_with_history(two_packages + six_rows + rules, {{"libs/lib/a.c"}, {"ci/run"}, {"app/a.c"}});
  repo.write("ciplan.yml", repo.read("ciplan.yml") + "# A change to the map.\n");
  repo.commit();
  const auto skips = [&](const std::string& map) {
    repo.write(".git/new.yml", "version: 1\n" + map);
    const Value replay = replay_of(repo, {"start..", "--compare", ".git/new.yml"});
    std::string found = concat(replay["by_diff"]["jobs"].text, " to ", replay["compare"]["by_diff"]["jobs"].text);
    for (const Value& skip : replay["compare"]["skips"].items)
      found += concat(' ', skip["subject"].text, json_text(skip["tasks"]));
    return found;
  };
  CHECK(skips(two_packages + six_rows + rules + "unowned: none\n") == "39 to 39");
  CHECK(skips(two_packages + six_rows + "    sample: true\n" + rules).find('[') == std::string::npos);
  CHECK(skips(two_packages + six_rows + replace_all(rules, "os: a", "os: b")) ==
        R"(39 to 39 <script>2["lib:test","app:test"])");
  CHECK(skips(replace_all(two_packages, ", depends: lib", "") + six_rows + rules) ==
        R"(39 to 32 <script>1["app:build","app:test"])");

  const std::string text = repo.ciplan({"replay", "start..", "--compare", ".git/new.yml"}).out;
  CHECK(text.find("\njobs            39    32  -18%") != std::string::npos);
  CHECK(text.find("On 1 commit, .git/new.yml would skip what ciplan.yml runs.") != std::string::npos);
  const std::string page = repo.ciplan({"replay", "start..", "--compare", ".git/new.yml", "--html", "-"}).out;
  CHECK(page.find(R"(&#60;script&#62;1</td><td class="wide">app:build, app:test</td>)") != std::string::npos);
  CHECK(page.find("of the jobs saved") != std::string::npos);
  CHECK(text.find("\nminutes") == std::string::npos);

  const Outcome absent = repo.ciplan({"replay", "start..", "--compare", "absent.yml"});
  CHECK(absent.exit == 2);
  CHECK(absent.out.empty());
}

TEST_CASE("replay takes each commit's own packages, and counts a commit that gives none as full") {
  const TempRepo repo = repo_with_history(
      "discover:\n  folders: [{root: 'parts/*', marker: m}]\n  depends: [{file: graph.yml, key: '*.needs'}]\n",
      {{"parts/a/m"}});
  repo.write("graph.yml", "a: {needs: []}\n");
  repo.commit();
  commit_on_day(repo, 0, {"parts/b/m"}, "new");
  commit_on_day(repo, 0, {"parts/a/m"}, "alone");
  repo.write("graph.yml", "a: {needs: []}\nb: {needs: [a]}\n");
  repo.commit();
  commit_on_day(repo, 0, {"parts/a/m"}, "with b");
  const Outcome outcome = repo.ciplan({"replay", "HEAD~4..", "--json"});
  CHECK(outcome.err.empty());
  CHECK(jobs_by_commit(outcome, "by_diff") == "2224");
  CHECK(jobs_by_commit(outcome, "with_receipts") == "2224");
  const Outcome from_start = repo.ciplan({"replay", "start..", "--json"});
  CHECK(jobs_by_commit(from_start, "by_diff") == "422224");
  CHECK(from_start.err.starts_with("ciplan: warning: ciplan.yml does not load for 1 commit, counted as full"));
}

TEST_CASE("replay warns of commits without packages, and never offers to pass over code") {
  const TempRepo repo;
  repo.write("apps/pay.ts", "0");
  repo.commit();
  commit_on_day(repo, 0, {"apps/pay.ts"}, "1");
  repo.write("package.json", R"({"name": "shop"})");
  repo.commit();
  repo.write("ciplan.yml", "version: 1\ndiscover: true\n");
  commit_on_day(repo, 1, {"apps/pay.ts"}, "2");
  commit_on_day(repo, 2, {"apps/pay.ts"}, "3");
  CHECK(replay_of(repo, {"HEAD~1.."})["savings"].items.empty());
  CHECK(repo.ciplan({"replay", "HEAD~4.."})
            .err.find("does not load for 1 commit, counted as full with today's packages; the first is ") !=
        std::string::npos);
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
  for (const char* wanted :
       {"<code>&#60;i&#62;.lock</code>", "&#60;script&#62;5", "<b>3</b>ran everything (50%)", "of the minutes saved",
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
