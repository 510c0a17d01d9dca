// The action's scripts that choose cache keys, and find or build ciplan.
#include <doctest/doctest.h>

#include <filesystem>

#include "github/fixture.h"

namespace ciplan::testing {
namespace {

struct SetupJob : TempDir {
  Outcome outcome;

  Variables script(const std::string& name, Variables env) {
    write("output", "");
    env.insert({{"PATH", path("bin") + ":/usr/bin:/bin"},
                {"GITHUB_ACTION_PATH", CIPLAN_SOURCE_DIR},
                {"GITHUB_OUTPUT", path("output")},
                {"RUNNER_TEMP", path()},
                {"GITHUB_EVENT_NAME", "push"},
                {"GITHUB_REF", "refs/heads/main"},
                {"GITHUB_WORKFLOW_REF", "a/b/.github/workflows/ci.yml@refs/heads/main"},
                {"GITHUB_RUN_ID", "7"},
                {"GITHUB_RUN_ATTEMPT", "2"},
                {"CIPLAN_NAME", "plan"},
                {"CIPLAN_RECEIPTS", "true"},
                {"CIPLAN_GIVEN", CIPLAN_BINARY},
                {"CIPLAN_TARGET", "main"}});
    outcome = run({action_script(name)}, {path(), env});
    return parse_outputs(read("output"));
  }

  Variables prepare(const Variables& env = {}) { return script("prepare.sh", env); }

  void program(const std::string& name, const std::string& text) const {
    write("bin/" + name, "#!/bin/sh\n" + text);
    std::filesystem::permissions(path("bin/" + name), std::filesystem::perms::owner_all);
  }
};

TEST_CASE("action: a pull request reads its base branch's receipts, and saves under its own key") {
  SetupJob job;
  Variables main = job.prepare();
  CHECK(main["save-key"] == main["own-prefix"] + "7-2");
  CHECK(!main.contains("target-prefix"));

  Variables pull = job.prepare({{"GITHUB_EVENT_NAME", "pull_request"},
                                {"GITHUB_REF", "refs/pull/1/merge"},
                                {"GITHUB_WORKFLOW_REF", "a/b/.github/workflows/ci.yml@refs/pull/1/merge"}});
  CHECK(pull["target-prefix"] == main["own-prefix"]);
  CHECK(pull["save-key"] == pull["own-prefix"] + "7-2");
  CHECK(!pull["save-key"].starts_with(main["own-prefix"]));

  CHECK(job.prepare({{"GITHUB_REF", "refs/heads/queue"}, {"CIPLAN_TARGET", "refs/heads/main"}})["target-prefix"] ==
        main["own-prefix"]);
  CHECK(job.prepare({{"CIPLAN_NAME", "other"}})["own-prefix"] != main["own-prefix"]);
  CHECK(job.prepare({{"GITHUB_WORKFLOW_REF", "a/b/other.yml@refs/heads/main"}})["own-prefix"] != main["own-prefix"]);
}

TEST_CASE("action: nothing is saved where a stranger's code may run, or with receipts off") {
  SetupJob job;
  for (const char* event : {"pull_request_target", "workflow_run", "issue_comment"}) {
    CHECK(!job.prepare({{"GITHUB_EVENT_NAME", event}}).contains("save-key"));
    CHECK(job.outcome.exit == 0);
  }
  CHECK(job.prepare({{"CIPLAN_RECEIPTS", "false"}}) ==
        Variables{{"ciplan", CIPLAN_BINARY}, {"directory", job.path("ciplan/plan")}});
}

TEST_CASE("action: bad inputs") {
  SetupJob job;
  const auto refusal = [&](const std::string& name, const std::string& value) {
    job.prepare({{name, value}});
    CHECK(job.outcome.exit == 2);
    return job.outcome.err;
  };
  CHECK(refusal("CIPLAN_GIVEN", "no\n::x::") ==
        "::error title=ciplan::the input 'ciplan' names no program: 'no ::x::'\n");
  CHECK(mentions(refusal("CIPLAN_NAME", ".."), "the input 'name' must be"));
  CHECK(mentions(refusal("CIPLAN_RECEIPTS", "off"), "the input 'receipts' must be true or false"));
}

TEST_CASE("action: ciplan is taken from PATH, or else built once") {
  SetupJob job;
  job.program("ciplan", "");
  CHECK(job.prepare({{"CIPLAN_GIVEN", ""}})["ciplan"] == job.path("bin/ciplan"));

  const std::string ciplan = job.path("cached/ciplan");
  job.program("make", "exit 1");
  CHECK(job.script("build.sh", {{"CIPLAN", ciplan}}).empty());
  CHECK(mentions(job.outcome.err, "::error title=ciplan::ciplan could not be built"));

  job.program("make",
              concat(R"(echo "$*" >>calls; mkdir -p "${4#BUILD=}"; cp ')", CIPLAN_BINARY, R"(' "${4#BUILD=}")"));
  CHECK(job.script("build.sh", {{"CIPLAN", ciplan}}) == Variables{{"built", "true"}});
  job.remove("ciplan-build");
  CHECK(job.script("build.sh", {{"CIPLAN", ciplan}}).empty());
  CHECK(job.outcome.out.starts_with("ciplan "));
  CHECK(job.read("calls") == concat("-C " CIPLAN_SOURCE_DIR " build BUILD=", job.path("ciplan-build"), '\n'));
}

}  // namespace
}  // namespace ciplan::testing
