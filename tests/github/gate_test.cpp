#include "github/gate.h"

#include <doctest/doctest.h>

#include "support/text.h"

namespace ciplan::github {
namespace {

Digest mark(std::string_view name) { return Sha256().text(name).digest(); }

// `test` has two job ids, and shares one with `lint`. `docs` has nothing to run.
GatePlan sample_gate_plan() {
  return {.matrices = {{"build", 1, {"build"}, {mark("build")}},
                       {"test", 2, {"linux", "windows"}, {mark("test")}},
                       {"lint", 1, {"linux"}, {mark("lint")}},
                       {"docs", 0, {"docs"}}},
          .head = "abc"};
}

// An empty result takes the job out.
Needs needs_but(const std::map<std::string, std::string>& results) {
  Needs needs = {
      {"plan", {"success", {"run"}}}, {"build", {"success"}}, {"linux", {"success"}}, {"windows", {"success"}}};
  for (const auto& [id, result] : results) needs[id] = {result};
  std::erase_if(needs, [](const auto& job) { return job.second.result.empty(); });
  return needs;
}

std::string verdict(const std::map<std::string, std::string>& results,
                    const std::optional<GatePlan>& plan = sample_gate_plan(), const GateRules& rules = {}) {
  std::vector<std::string> messages;
  for (const Problem& fault : find_gate_faults(plan, needs_but(results), rules)) messages.push_back(fault.message);
  return join(messages, "; ");
}

TEST_CASE("gate: every planned job must succeed, and no other may fail") {
  CHECK(verdict({}).empty());
  CHECK(verdict({{"docs", "skipped"}, {"deploy", "skipped"}}).empty());
  CHECK(verdict({{"build", "failure"}}) == "the job 'build' failed");
  CHECK(verdict({{"linux", "cancelled"}}) == "the job 'linux' was cancelled");
  CHECK(verdict({{"docs", "failure"}, {"other", "cancelled"}}) ==
        "the job 'docs' failed; the job 'other' was cancelled");
  CHECK(verdict({{"build", "neutral"}}) == "the job 'build' has the unknown result 'neutral'");
  CHECK(verdict({{"windows", "skipped"}}) ==
        "the job 'windows' was skipped, but the plan has 2 jobs in the matrix 'test'");
  CHECK(verdict({{"build", ""}}) ==
        "the job 'build' is not in the gate's 'needs', but the plan has 1 job in the matrix 'build'");
  CHECK(verdict({{"plan", "failure"}}, std::nullopt) == "the job 'plan' failed; there is no plan");
  CHECK(verdict({}, std::nullopt) == "there is no plan");
}

TEST_CASE("gate: reduced plans and dropped outputs") {
  GatePlan plan = sample_gate_plan();
  plan.reduced = true;
  CHECK(verdict({}, plan) == "the plan is reduced: a skip left out work that the change needs");
  CHECK(verdict({}, plan, {true, {"plan.run"}}).empty());
  CHECK(verdict({}, plan, {true, {"plan.mode", "x.y"}}) ==
        "the output 'plan.mode' is missing; the output 'x.y' is missing");
}

TEST_CASE("gate: receipts follow each matrix's result") {
  constexpr int64_t today = 1'000'000;
  const auto after = [](const std::map<std::string, std::string>& results,
                        const std::optional<std::string>& run = "2") {
    Receipts receipts;
    receipts.add(mark("test"), {"1", today - 5});
    receipts.add(mark("other"), {"1", today - 5});
    receipts.add(mark("old"), {"0", 0});
    settle_receipts(receipts, sample_gate_plan(), needs_but(results), run, today);
    std::string held;
    for (const char* name : {"build", "test", "lint", "other", "old"}) {
      if (const Receipt* receipt = receipts.find(mark(name)))
        held += concat(name, '=', receipt->run_id, receipt->time == today ? "* " : " ");
    }
    return held;
  };
  CHECK(after({}) == "build=2* test=2* lint=2* other=1 ");
  CHECK(after({{"windows", "failure"}}) == "build=2* lint=2* other=1 ");
  CHECK(after({{"linux", "failure"}}) == "build=2* other=1 ");
  for (const char* result : {"cancelled", "skipped", ""})
    CHECK(after({{"linux", result}}) == "build=2* test=1 other=1 ");
  CHECK(after({}, std::nullopt) == "test=1 other=1 ");
  CHECK(after({}, "1") == "build=1* test=1 lint=1* other=1 ");
}

TEST_CASE("gate: only a run of the plan's own commit earns receipts") {
  const GatePlan plan = sample_gate_plan();
  CHECK(why_no_receipts(plan, {}).empty());
  CHECK(why_no_receipts(plan, {"schedule", "abc"}).empty());
  CHECK(why_no_receipts(plan, {"pull_request", "def"}) == "the plan is not for this run's commit, def");
  for (const char* event : {"pull_request_target", "workflow_run", "issue_comment"})
    CHECK(why_no_receipts(plan, {event, "abc"}) ==
          concat("on '", event, "' the jobs may test code that is not the branch's own"));
}

}  // namespace
}  // namespace ciplan::github
