// The action's scripts that choose cache keys, and find, download or build ciplan; and what starts a release.
#include <doctest/doctest.h>
#include <yaml-cpp/yaml.h>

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
                {"GITHUB_SERVER_URL", "file://" + path("github")},
                {"CIPLAN_ACTION_REPOSITORY", "owner/ciplan"},
                {"GITHUB_OUTPUT", path("output")},
                {"RUNNER_TEMP", path()},
                {"RUNNER_OS", "Linux"},
                {"RUNNER_ARCH", "X64"},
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

  // For a PATH that has only bin.
  void link_programs(const std::string& names) const {
    const char* link = "mkdir -p bin; for name in $0; do ln -s $(command -v $name) bin; done";
    REQUIRE(run({"sh", "-ec", link, names}, {path()}).exit == 0);
  }
};

TEST_CASE("action: a pull request reads its base branch's receipts, and saves under its own key") {
  SetupJob job;
  Variables main = job.prepare();
  CHECK(main["save-key"] == main["own-prefix"] + "7-2");
  CHECK(!main.contains("target-prefix"));
  CHECK(main["workflow"] == "ci.yml");

  Variables pull = job.prepare({{"GITHUB_EVENT_NAME", "pull_request"},
                                {"GITHUB_REF", "refs/pull/1/merge"},
                                {"GITHUB_WORKFLOW_REF", "a/b/.github/workflows/ci.yml@refs/pull/1/merge"}});
  CHECK(pull["target-prefix"] == main["own-prefix"]);
  CHECK(pull["target"] == "main");
  CHECK(pull["save-key"] == pull["own-prefix"] + "7-2");
  CHECK(!pull["save-key"].starts_with(main["own-prefix"]));

  CHECK(job.prepare({{"GITHUB_REF", "refs/heads/queue"}, {"CIPLAN_TARGET", "refs/heads/main"}})["target-prefix"] ==
        main["own-prefix"]);
  Variables asking = job.prepare({{"GITHUB_WORKFLOW_REF", "a/b/.github/workflows/nightly.yml@refs/heads/main"},
                                  {"CIPLAN_ARTIFACTS_OF", "ci.yml"}});
  CHECK(asking["own-prefix"] == main["own-prefix"]);
  CHECK(asking["workflow"] == "ci.yml");
  CHECK(!asking.contains("save-key"));
  job.prepare({{"CIPLAN_ARTIFACTS_OF", "../CI"}});
  CHECK(mentions(job.outcome.err, "must be the name of a workflow's file"));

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

TEST_CASE("action: an installed ciplan is used, with a warning if it has another version") {
  SetupJob job;
  job.prepare();
  CHECK(job.outcome.err.empty());
  job.program("ciplan", "echo ciplan 0.0.1");
  CHECK(job.prepare({{"CIPLAN_GIVEN", ""}})["ciplan"] == job.path("bin/ciplan"));
  CHECK(mentions(job.outcome.err, "::warning title=ciplan::the action is version "));
  CHECK(mentions(job.outcome.err, "whose version is 'ciplan 0.0.1'"));
}

// A copy of the action at version 3.4.5, and its release, laid out as `make dist` and the release workflow do.
struct ReleasedAction : SetupJob {
  const std::string release = "github/owner/ciplan/releases/download/v3.4.5/";
  const std::string archive = release + "ciplan-3.4.5-linux-x86_64.tar.gz";

  ReleasedAction() {
    write("action/CMakeLists.txt", "project(ciplan VERSION 3.4.5 LANGUAGES CXX)\n");
    write("action/planner/github/event.cpp", "");
    std::filesystem::copy(action_script(""), path("action/planner/github/action"));
    write(release + "source-digest.txt", run({path("action/planner/github/action/source-digest.sh")}).out);
    for (const char* target : {"linux-x86_64", "linux-aarch64", "macos-aarch64"}) publish(target, "ciplan");
    publish("windows-x86_64", "ciplan.exe");
  }

  // The binary prints its target.
  void publish(const std::string& target, const std::string& binary) const {
    program(binary, "echo " + target);
    const char* pack = R"(mkdir $1; mv bin $1; tar -czf "$0$1.tar.gz" $1
                          cd "$0"; sha256sum $1.tar.gz >$1.tar.gz.sha256)";
    REQUIRE(run({"sh", "-ec", pack, release, "ciplan-3.4.5-" + target}, {path()}).exit == 0);
  }

  Variables find_ciplan(Variables env = {}) {
    env.insert({{"CIPLAN_GIVEN", ""}, {"GITHUB_ACTION_PATH", path("action")}});
    return prepare(env);
  }

  void check_builds(const std::string& why, const Variables& env = {}) {
    Variables outputs = find_ciplan(env);
    CHECK(outputs["binary-key"].starts_with("ciplan-binary-"));
    CHECK(outputs["ciplan"] == outputs["binary-directory"] + "/ciplan");
    CHECK_MESSAGE(mentions(outcome.err, why), outcome.err);
  }
};

TEST_CASE("action: the released binary is taken only if it was built from the action's own source") {
  ReleasedAction job;
  SUBCASE("the same source, whatever the docs and tests are") {
    for (const char* file : {"docs/a.md", "tests/a.cpp", "README.md", ".git/HEAD", "build/ciplan"})
      job.write(concat("action/", file), "new");
    Variables outputs = job.find_ciplan();
    CHECK(!outputs.contains("binary-key"));
    CHECK(run({outputs["ciplan"]}).out == "linux-x86_64\n");
    CHECK(job.outcome.out == "Using the released ciplan 3.4.5\n");
    CHECK(job.outcome.err.empty());
  }
  SUBCASE("a later commit with the same version") {
    job.write("action/planner/github/event.cpp", "edited");
    job.check_builds("this source differs from that of the release v3.4.5");
    const std::string key = job.find_ciplan()["binary-key"];
    job.write("action/new/folder.cmake", "");
    CHECK(job.find_ciplan()["binary-key"] != key);
  }
  SUBCASE("no release") {
    job.remove("github");
    job.check_builds("the release v3.4.5 of owner/ciplan cannot be read (curl: ");
  }
  SUBCASE("a processor that has no releases") {
    job.check_builds("releases have no binary for Linux on ARM", {{"RUNNER_ARCH", "ARM"}});
  }
  SUBCASE("no archive") {
    job.remove(job.archive);
    job.check_builds(".tar.gz cannot be had from the release v3.4.5");
  }
  SUBCASE("no sum") {
    job.remove(job.archive + ".sha256");
    job.check_builds(".tar.gz cannot be had from the release v3.4.5");
  }
  SUBCASE("a local action") { job.check_builds("a local action", {{"CIPLAN_ACTION_REPOSITORY", ""}}); }
  SUBCASE("a wrong sum") {
    job.write(job.archive, job.read(job.archive) + '\0');
    CHECK(!job.find_ciplan().contains("ciplan"));
    CHECK(job.outcome.exit == 2);
    CHECK(mentions(job.outcome.err, "does not match its SHA-256 sum"));
  }
}

TEST_CASE("action: each runner takes its own system's binary, and finds the same source digest") {
  ReleasedAction job;
  SUBCASE("Linux on Arm") {
    CHECK(run({job.find_ciplan({{"RUNNER_ARCH", "ARM64"}})["ciplan"]}).out == "linux-aarch64\n");
  }
  SUBCASE("macOS, which may have shasum alone") {
    job.link_programs("bash curl cut dirname find gzip mkdir rm sed shasum sort tar tr xargs");
    Variables outputs = job.find_ciplan({{"RUNNER_OS", "macOS"}, {"RUNNER_ARCH", "ARM64"}, {"PATH", job.path("bin")}});
    REQUIRE_MESSAGE(job.outcome.exit == 0, job.outcome.err);
    CHECK(run({outputs["ciplan"]}).out == "macos-aarch64\n");
    CHECK(outputs["own-prefix"] == job.prepare()["own-prefix"]);
  }
  SUBCASE("Windows, where a folder named D: stands for the drive") {
    job.program("cygpath", R"(printf '%s\n' "$4" | tr '\\' /)");
    job.program("sha256sum", R"(exec /usr/bin/sha256sum --binary "$@")");
    job.symlink("D:/a/action", job.path("action"));
    Variables windows = {
        {"RUNNER_OS", "Windows"}, {"RUNNER_TEMP", R"(D:\a\_temp)"}, {"GITHUB_ACTION_PATH", R"(D:\a\action)"}};
    Variables outputs = job.find_ciplan(windows);
    REQUIRE_MESSAGE(job.outcome.exit == 0, job.outcome.err);
    CHECK(outputs["directory"] == "D:/a/_temp/ciplan/plan");
    CHECK(outputs["ciplan"].starts_with("D:/a/_temp/"));
    CHECK(outputs["ciplan"].ends_with("/bin/ciplan.exe"));
    CHECK(run({job.path(outputs["ciplan"])}).out == "windows-x86_64\n");

    job.program("own.exe", R"(printf 'ciplan 3.4.5\r\n')");
    job.symlink("D:/tools", job.path("bin"));
    windows["CIPLAN_GIVEN"] = R"(D:\tools\own.exe)";
    CHECK(job.find_ciplan(windows)["ciplan"].ends_with("D:/tools/own.exe"));
    CHECK(job.outcome.err == "");
  }
}

TEST_CASE("action: off Linux, nothing is built in place of a release") {
  ReleasedAction job;
  const auto refusal = [&](const std::string& processor) {
    CHECK(!job.find_ciplan({{"RUNNER_OS", "macOS"}, {"RUNNER_ARCH", processor}}).contains("binary-key"));
    CHECK(job.outcome.exit == 2);
    return job.outcome.err;
  };
  CHECK(
      refusal("X64") ==
      "::error title=ciplan::there is no released ciplan to use: releases have no binary for macOS on X64; the action "
      "builds it only on Debian and Ubuntu, so use the action at a release's tag, or install ciplan and set the input "
      "'ciplan'\n");
  job.write("action/planner/github/event.cpp", "edited");
  CHECK(mentions(refusal("ARM64"), "no released ciplan to use: this source differs from that of the release v3.4.5"));
}

TEST_CASE("action: a trace installs strace on Linux alone, and elsewhere is left to ciplan") {
  SetupJob job;
  job.program("ciplan", R"(echo "$@")");
  job.program("install", R"(echo "installing $1")");
  job.symlink(".ci", "bin");
  job.link_programs("bash dirname");
  const auto printed_on = [&](const std::string& system) {
    job.script("run.sh", {{"RUNNER_OS", system},
                          {"PATH", job.path("bin")},
                          {"GITHUB_ACTION_PATH", job.path()},
                          {"CIPLAN", "ciplan"},
                          {"CIPLAN_DIRECTORY", "d"},
                          {"CIPLAN_CONFIG", "map.yml\r\n"},
                          {"CIPLAN_TRACE", "true"}});
    return job.outcome.out;
  };
  const std::string command = "run --job=d/job.json --repo=. --config=map.yml --trace --long\n";
  CHECK(printed_on("Linux") == "installing trace\n" + command);
  CHECK(printed_on("macOS") == command);
  CHECK(printed_on("Windows") == command);
}

TEST_CASE("action: ciplan is built once") {
  SetupJob job;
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

TEST_CASE("action: a re-run whose plan has expired fails the gate, although every job passed") {
  SetupJob job;
  job.write("needs.json", R"({"plan": {"result": "success"}, "test": {"result": "success"}})");
  job.script("gate.sh", {{"CIPLAN", CIPLAN_BINARY}, {"CIPLAN_DIRECTORY", job.path()}, {"CIPLAN_SAVE_KEY", "key"}});
  CHECK(job.outcome.exit == 1);
  CHECK(mentions(job.outcome.err, "may have expired; choose 'Re-run all jobs'"));
}

bool is_matched(const std::string& text, const std::string& expression) {
  return run({"grep", "-qxE", expression}, {.input = text}).exit == 0;
}

TEST_CASE("action: every action that it uses is pinned to a commit") {
  const YAML::Node action = YAML::LoadFile(CIPLAN_SOURCE_DIR "/action.yml");
  int uses = 0;
  for (const auto& step : action["runs"]["steps"]) {
    if (!step["uses"]) continue;
    ++uses;
    CHECK_MESSAGE(is_matched(step["uses"].Scalar(), ".+@[0-9a-f]{40}"), step["uses"].Scalar());
  }
  CHECK(uses > 0);
}

TEST_CASE("release workflow: a floating tag does not start it") {
  const YAML::Node tags = YAML::LoadFile(CIPLAN_SOURCE_DIR "/.github/workflows/release.yml")["on"]["push"]["tags"];
  REQUIRE(tags.size() == 1);
  // GitHub's filters differ from regular expressions in these two characters.
  const std::string expression = replace_all(replace_all(tags[0].Scalar(), ".", "\\."), "*", "[^/]*");
  for (const char* tag : {"v0.1.0", "v12.30.456"}) CHECK(is_matched(tag, expression));
  for (const char* tag : {"v0", "v0.1", "v10000"}) CHECK(!is_matched(tag, expression));
}

}  // namespace
}  // namespace ciplan::testing
