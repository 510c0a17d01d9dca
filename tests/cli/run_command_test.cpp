#include <doctest/doctest.h>

#include "formats/json.h"
#include "helpers/manifests.h"
#include "helpers/temp_repo.h"
#include "support/files.h"

namespace ciplan::testing {
namespace {

// Each task adds its id to .git/ran, and fails if its package has a file of the task's name.
TempRepo repo_with_commands(const std::string& more = "") {
  TempRepo repo;
  repo.write("ciplan.yml", R"(version: 1
packages:
  lib: {root: lib}
  app: {root: "it's $(an) app", depends: lib}
  tool: {root: tool}
tasks:
  build: {command: &log 'echo "$CIPLAN_TASK${CIPLAN_ROW_PY_VERSION-}" >>../.git/ran; test ! -e "${CIPLAN_TASK#*:}"'}
  test: {command: *log, needs: [build, "deps:build"]}
)" + more);
  for (const char* file : {"lib/a", "it's $(an) app/a", "tool/a"}) repo.write(file, "");
  repo.commit();
  return repo;
}

// The exit code, then the tasks that ran.
std::string tasks_run(const TempRepo& repo, std::vector<std::string> words, const RunOptions& options = {}) {
  repo.write(".git/ran", "");
  words.insert(words.begin(), "run");
  const int exit = repo.ciplan(words, options).exit;
  return concat(exit, ' ', replace_all(trim(repo.read(".git/ran")), "\n", " "));
}

TEST_CASE("run does what a preview plans, in order, with what that needs") {
  const TempRepo repo = repo_with_commands();
  CHECK(repo.ciplan({"run"}).out == "Nothing to run.\n");
  repo.write("it's $(an) app/a", "changed");
  CHECK(tasks_run(repo, {}, {.cwd = "tool"}) == "0 lib:build app:build app:test");
  CHECK(tasks_run(repo, {"tool:test"}) == "0 ");
  CHECK(tasks_run(repo, {"tool:test", "--all"}) == "0 tool:build tool:test");
  CHECK(tasks_run(repo, {"--dry-run"}) == "0 ");
  const std::string printed = repo.ciplan({"run", "--dry-run"}).out;
  CHECK(run({"bash", "-ec", printed}, {.cwd = repo.path()}).exit == 0);
  CHECK(repo.read(".git/ran") == "lib:build\napp:build\napp:test\n");
}

TEST_CASE("a failed test lets the others run, a failed build stops them, and the table says which") {
  const TempRepo repo = repo_with_commands();
  repo.write("lib/test", "");
  CHECK(tasks_run(repo, {"--all"}) == "1 lib:build app:build tool:build lib:test app:test tool:test");
  CHECK(last_line(repo.ciplan({"run", "--all"}).out) == "1 failed, 5 passed.");
  repo.write("tool/build", "");
  const std::string out = repo.ciplan({"run", "--all"}, {.env = {{"GITHUB_ACTIONS", "true"}}}).out;
  CHECK(out.starts_with("::group::[1/6] lib:build\n$ (cd ./lib && "));
  CHECK(out.find("\n::endgroup::\n::error title=ciplan::[3/6] tool:build failed: exit 1\n") != std::string::npos);
  CHECK(out.find("\nnot run  lib:test\n") != std::string::npos);
  CHECK(last_line(out) == "1 failed, 3 not run, 2 passed.");
}

TEST_CASE("a package without tests passes, and one without a command or a tool fails") {
  const TempRepo repo;
  repo.write("a/package.json", package_json("a"));
  CHECK(repo.ciplan({"run", "--all"}).out == "no tests  a:test\n\n1 with no tests, 1 with nothing to build.\n");
  repo.write("a/package.json", R"({"scripts": {"test": "true"}})");
  repo.write("b/Gemfile", "");
  const Outcome outcome = repo.ciplan({"run", "--all", "test"}, {.env = {{"PATH", repo.path()}}});
  CHECK(outcome.exit == 1);
  CHECK(outcome.out.find("a:test failed: 'npm' is not installed, or not on PATH\n") != std::string::npos);
  CHECK(outcome.out.find("b:test failed: no command is known for b/Gemfile\n") != std::string::npos);
  CHECK(repo.ciplan({"run", "--all", "--dry-run"}).exit == 1);
}

TEST_CASE("the shards of a plan run each task once between them") {
  const TempRepo repo = repo_with_commands();
  CHECK(tasks_run(repo, {"--all", "--shard", "1/3"}) == "0 lib:build app:build lib:test app:test");
  CHECK(tasks_run(repo, {"--all", "--shard", "2/3"}) == "0 tool:build tool:test");
  CHECK(tasks_run(repo, {"--all", "--shard", "3/3"}) == "0 ");
  for (const char* shard : {"0/3", "4/3", "1", "/"}) CHECK(tasks_run(repo, {"--all", "--shard", shard}) == "2 ");
}

// The command of the manual's pipeline, as the shell gets it: Buildkite would replace any `$` that is not doubled.
std::string buildkite_command() {
  const std::string page = read_file(CIPLAN_SOURCE_DIR "/docs/run.md");
  const size_t start = page.find('\n', page.find("command: |"));
  const std::string command = page.substr(start, page.find("```", start) - start);
  REQUIRE(replace_all(command, "$$", "").find('$') == std::string::npos);
  return replace_all(command, "$$", "$");
}

TEST_CASE("the Buildkite recipe runs its shard of everything, or of a pull request") {
  const TempRepo origin = repo_with_commands();
  const TempRepo clone = origin.clone();
  const auto second_job = [&](const std::string& pull_request) {
    clone.write(".git/ran", "");
    const Outcome outcome = run({"bash", "-c", R"(ciplan() { "$binary" "$@"; })" + buildkite_command()},
                                {clone.path(),
                                 {{"binary", CIPLAN_BINARY},
                                  {"BUILDKITE_PARALLEL_JOB", "1"},
                                  {"BUILDKITE_PARALLEL_JOB_COUNT", "2"},
                                  {"BUILDKITE_PULL_REQUEST", pull_request},
                                  {"BUILDKITE_PULL_REQUEST_BASE_BRANCH", "main"}}});
    CHECK_MESSAGE(outcome.exit == 0, outcome.err);
    return clone.read(".git/ran");
  };
  CHECK(second_job("false") == "tool:build\ntool:test\n");
  CHECK(second_job("7") == "");
  for (const char* file : {"lib/a", "tool/a"}) clone.write(file, "changed");
  clone.commit();
  CHECK(second_job("7") == "tool:build\ntool:test\n");
}

TEST_CASE("a job runs its tasks on its row, and again what they need of the same job") {
  const TempRepo repo = repo_with_commands("matrices: {ci: {tasks: all, per: row, axes: {py-version: [$(1), b]}}}");
  CHECK(tasks_run(repo, {"--all", "tool:build"}) == "0 tool:build$(1) tool:buildb");
  const Value plan = parse_json("plan", repo.ciplan({"plan", "--all", "--skip", "{lib,app}:*"}).out);
  const std::string job = json_text(plan["matrices"]["ci"]["include"].items.at(0));
  CHECK(tasks_run(repo, {"--job", "-"}, {.input = job}) == "0 tool:build$(1) tool:test$(1)");
  CHECK(tasks_run(repo, {"--job", "-"}, {.input = R"({"tasks": ["app:test"], "packages": []})"}) ==
        "0 lib:build app:build app:test");
  for (const char* wrong : {"null", R"({"tasks": [], "packages": []})", R"({"tasks": ["x:test"], "packages": []})"})
    CHECK(tasks_run(repo, {"--job", "-"}, {.input = wrong}) == "2 ");
  CHECK(tasks_run(repo, {"--job", "-", "--all"}, {.input = job}) == "2 ");
}

TEST_CASE("a signal ends all that a command has started, and nothing more is run") {
  const TempRepo repo = repo_with_commands(R"(repo_tasks:
  first: {command: 'sh -c "trap \"echo ended >.git/ended; exit\" TERM; kill $PPID; sleep 60 & wait" & wait'}
  second: {command: touch .git/second}
)");
  const Outcome outcome = repo.ciplan({"run", "--all", "{first,second}"});
  CHECK(outcome.exit == 128 + 15);
  CHECK(outcome.out.ends_with("1 failed, 1 not run.\nStopped by signal 15.\n"));
  CHECK(repo.exists(".git/ended"));
  CHECK(!repo.exists(".git/second"));
}

TEST_CASE("the trace catches a path that no search can see, and is clean once its lines are in the map") {
  const TempRepo repo;
  const std::string map = "version: 1\ndiscover: true\ntasks: {build: false, test: {command: sh test.sh}}\n";
  repo.write("ciplan.yml", map);
  repo.write("app/package.json", package_json("app"));
  repo.write("app/test.sh", "cat \"$(echo nosj.egakcap/bil/.. | rev)\"");
  repo.write("lib/package.json", package_json("lib"));
  repo.write("lib/test.sh", "ls ../app");
  repo.commit();
  const Outcome caught = repo.ciplan({"run", "--all", "--trace"});
  CAPTURE(caught.err);
  CHECK(caught.exit == 1);
  CHECK(caught.out.find("\napp:test read 1 file that would not have selected it:\n  lib/package.json\n\nAdd") !=
        std::string::npos);
  const std::vector<std::string> own_command = {"run", "app:test", "--trace", "--", "sh", "-e", "test.sh"};
  CHECK(repo.ciplan(own_command, {.cwd = "app"}).out.find("app:test read 1 file") != std::string::npos);

  repo.write("ciplan.yml", map + caught.out.substr(caught.out.find("\npackages:")));
  CHECK(last_line(repo.ciplan({"run", "--all", "--trace"}).out).starts_with("The trace is clean"));
  CHECK(repo.ciplan(own_command, {.cwd = "app"}).exit == 0);
  // The loop ends only once ciplan has.
  const std::string server = "(while kill -0 $PPID; do sleep 0.1; done) >/dev/null 2>&1 &";
  CHECK(repo.ciplan({"run", "app:test", "--trace", "--", "sh", "-c", server}).exit == 0);
  CHECK(repo.ciplan({"run", "app:test", "--trace", "--", "no-such-program"}).exit == 1);

  const Outcome without = repo.ciplan({"run", "--all", "--trace"}, {.env = {{"PATH", repo.path()}}});
  CHECK(without.exit == 3);
  CHECK(without.out == "");
  CHECK(without.err.find("--trace needs Linux and strace") != std::string::npos);
}

TEST_CASE("a command that outlives strace runs again, and never passes on part of a trace") {
  const TempRepo repo;
  repo.write("ciplan.yml", "version: 1\ndiscover: true\ntasks: {build: false, test: {command: sh test.sh}}\n");
  repo.write("app/package.json", package_json("app"));
  repo.write("app/test.sh", R"sh(echo >>../.git/tries
if [ "$(wc -l <../.git/tries)" -le "$CUTS" ]; then
  cat "$(echo tsrif/bil/.. | rev)"
  kill -KILL $(sed -n 's/^TracerPid:\s*\([1-9]\)/\1/p' /proc/$$/status)
  exit 0
fi
cat "$(echo tsal/bil/.. | rev)"
)sh");
  repo.write("lib/package.json", package_json("lib"));
  repo.write("lib/first", "");
  repo.write("lib/last", "");
  repo.commit();
  const Outcome once = repo.ciplan({"run", "app:test", "--all", "--trace"}, {.env = {{"CUTS", "1"}}});
  CAPTURE(once.out);
  CHECK(once.out.find("warning: strace ended before [1/1] app:test did, so it runs again") != std::string::npos);
  CHECK(once.out.find("read 2 files that would not have selected it:\n  lib/first\n  lib/last\n") != std::string::npos);

  const Outcome always = repo.ciplan({"run", "app:test", "--all", "--trace"}, {.env = {{"CUTS", "99"}}});
  CHECK(always.exit == 1);
  CHECK(always.out.find("app:test failed: strace ended before it did, 3 times") != std::string::npos);

  const Outcome killed = repo.ciplan({"run", "app:test", "--trace", "--", "sh", "-c", "kill $$"});
  CHECK(killed.out.find("ended by signal 15") != std::string::npos);
  CHECK(killed.out.find("runs again") == std::string::npos);
}

}  // namespace
}  // namespace ciplan::testing
