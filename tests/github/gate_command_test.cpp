#include <doctest/doctest.h>

#include "github/fixture.h"
#include "report/json/receipts_json.h"

namespace ciplan::testing {
namespace {

struct GateJob : TempRepo {
  GateJob() {
    write("ciplan.yml", "version: 1\npackages: {lib: {root: lib}}\n");
    commit();
    write("plan.json", ciplan({"plan", "--all", "--fingerprints"}).out);
  }

  [[nodiscard]] Outcome gate(const std::string& test_result, const Words& more = {}, const Variables& env = {}) const {
    Words args = {"gate", "--plan", "plan.json", "--needs", "-"};
    args.insert(args.end(), more.begin(), more.end());
    return ciplan(
        args, {.env = env,
               .input = concat(R"({"plan": {"result": "success", "outputs": {"empty": "", "large": ")",
                               std::string(200'000, 'x'), R"("}}, "build": {"result": "success", "outputs": null},)",
                               R"("test": {"result": ")", test_result, R"("}})")});
  }

  [[nodiscard]] size_t receipts() const { return parse_receipts("r.json", read("r.json")).all().size(); }
};

TEST_CASE("gate command: verdicts") {
  const GateJob job;
  CHECK(job.gate("success", {"--require-output", "plan.large"}).out == "The gate passes: 2 planned jobs succeeded.\n");
  CHECK(job.gate("success", {"--require-output", "plan.empty"}).exit == 1);
  const Outcome failed = job.gate("failure");
  CHECK(failed.exit == 1);
  CHECK(failed.out.empty());
  CHECK(failed.err == "ciplan: error: the job 'test' failed\n");
  CHECK(job.gate("failure", {}, {{"GITHUB_ACTIONS", "true"}}).err == "::error title=ciplan::the job 'test' failed\n");

  job.write("plan.json", "\n");
  CHECK(job.gate("success").exit == 1);
  job.remove("plan.json");
  CHECK(job.gate("success").err.starts_with("ciplan: error: there is no plan\n"));
}

TEST_CASE("gate command: damaged input never passes") {
  const GateJob job;
  const auto refusal = [](const Outcome& outcome) {
    CHECK(outcome.exit == 2);
    return outcome.err;
  };
  for (const char* needs : {"", "[]", R"({"test": {}})", R"({"test": "success"})"}) {
    CHECK(mentions(refusal(job.ciplan({"gate", "--plan", "plan.json", "--needs", "-"}, {.input = needs})),
                   "is not the 'needs' context"));
  }
  CHECK(mentions(refusal(job.gate("success", {"--receipts", "r.json"})), "--receipts and --run-id go together"));
  CHECK(mentions(refusal(job.gate("success", {"--require-output", "plan"})), "is not JOB.NAME"));
  const std::vector<std::pair<const char*, const char*>> plans = {
      {"{}", "has no version"},
      {R"({"version": 2})", "is of version 2, and this ciplan reads version 1"},
      {R"({"version": 1})", "has no matrices"},
      {R"({"version": 1, "matrices": {}})", "does not say whether it is reduced"},
      {R"({"version": 1, "reduced": false, "matrices": {"test": {}}})", "has no list of jobs for 'test'"},
  };
  for (const auto& [plan, message] : plans) {
    job.write("plan.json", plan);
    CHECK(mentions(refusal(job.gate("success")), message));
  }
}

TEST_CASE("gate command: the receipts file") {
  const GateJob job;
  const Words receipts = {"--receipts", "r.json", "--run-id", "41"};
  CHECK(mentions(job.gate("success", receipts, {{"GITHUB_EVENT_NAME", "workflow_run"}}).err, "no receipts are added"));
  CHECK(job.receipts() == 0);
  CHECK(job.gate("success", receipts).err.empty());
  CHECK(job.receipts() == 2);
  CHECK(job.gate("failure", receipts).exit == 1);
  CHECK(job.receipts() == 1);

  job.write("r.json", R"({"version": 2})");
  CHECK(job.gate("success", receipts).err ==
        "ciplan: warning: the receipts file 'r.json' counts as no receipts: it is of version 2, and this ciplan reads "
        "version 1\n  hint: it is now replaced\n");
  CHECK(job.receipts() == 2);

  job.write("plan.json", job.ciplan({"plan", "--all"}).out);
  CHECK(mentions(job.gate("success", receipts).err, "the plan has no fingerprints"));
}

}  // namespace
}  // namespace ciplan::testing
