#include "github/gate.h"

#include <algorithm>

#include "support/text.h"

namespace ciplan::github {
namespace {

constexpr std::string_view masked_hint = "GitHub drops a job's output whole if it holds the text of a secret";

std::string result_of(const Needs& needs, const std::string& job) {
  const auto found = needs.find(job);
  return found == needs.end() ? "" : found->second.result;
}

std::vector<Problem> faults_of_results(const Needs& needs) {
  std::vector<Problem> faults;
  for (const auto& [id, job] : needs) {
    if (job.result == "success" || job.result == "skipped") continue;
    std::string fate = "has the unknown result " + in_quotes(job.result);
    if (job.result == "failure") fate = "failed";
    if (job.result == "cancelled") fate = "was cancelled";
    faults.push_back({concat("the job ", in_quotes(id), ' ', fate)});
  }
  return faults;
}

void add_faults_of_matrix(const GatePlan::Matrix& matrix, const Needs& needs, bool others_failed,
                          std::vector<Problem>& faults) {
  const std::string planned =
      concat("the plan has ", counted(matrix.job_count, "job"), " in the matrix ", in_quotes(matrix.name));
  for (const std::string& id : matrix.job_ids) {
    if (!needs.contains(id)) {
      faults.push_back({concat("the job ", in_quotes(id), " is not in the gate's 'needs', but ", planned),
                        "add it there, or set the matrix's 'jobs' in the map to the workflow's job ids"});
    } else if (result_of(needs, id) == "skipped") {
      faults.push_back({concat("the job ", in_quotes(id), " was skipped, but ", planned),
                        others_failed ? ""
                                      : concat("check its 'if', which needs !cancelled() to run after a skipped job; "
                                               "also, ",
                                               masked_hint)});
    }
  }
}

void add_fault_of_output(const std::string& output, const Needs& needs, std::vector<Problem>& faults) {
  const size_t dot = output.find('.');
  const auto job = needs.find(output.substr(0, dot));
  if (job != needs.end() && job->second.outputs.contains(output.substr(dot + 1))) return;
  faults.push_back({concat("the output ", in_quotes(output), " is missing"),
                    job == needs.end() ? "add its job to the gate's 'needs'"
                                       : concat("check the job's 'outputs'; also, ", masked_hint)});
}

}  // namespace

std::vector<Problem> find_gate_faults(const std::optional<GatePlan>& plan, const Needs& needs, const GateRules& rules) {
  std::vector<Problem> faults = faults_of_results(needs);
  const bool others_failed = !faults.empty();
  if (!plan) {
    faults.push_back({"there is no plan", "see the log of the job that makes it, which the gate must need"});
    return faults;
  }
  for (const GatePlan::Matrix& matrix : plan->matrices) {
    if (matrix.job_count != 0) add_faults_of_matrix(matrix, needs, others_failed, faults);
  }
  for (const std::string& output : rules.required_outputs) add_fault_of_output(output, needs, faults);
  if (plan->reduced && !rules.allow_reduced) {
    faults.push_back({"the plan is reduced: a skip left out work that the change needs",
                      "remove the label, the words in the title or the --skip, and start a new run"});
  }
  return faults;
}

std::string why_no_receipts(const GatePlan& plan, const Context& context) {
  if (!context.event_name.empty() && kind_of_event(context.event_name) == EventKind::indirect)
    return concat("on ", in_quotes(context.event_name), " the jobs may test code that is not the branch's own");
  if (!context.sha.empty() && context.sha != plan.head)
    return concat("the plan is not for this run's commit, ", context.sha);
  return {};
}

void settle_receipts(Receipts& receipts, const GatePlan& plan, const Needs& needs,
                     const std::optional<std::string>& run_id, int64_t now) {
  receipts.drop_expired(now, plan.max_age_days);
  for (const GatePlan::Matrix& matrix : plan.matrices) {
    const auto ended_in = [&](std::string_view result) {
      return std::ranges::count_if(matrix.job_ids,
                                   [&](const std::string& id) { return result_of(needs, id) == result; });
    };
    const bool succeeded = ended_in("success") == std::ssize(matrix.job_ids);
    const bool failed = ended_in("failure") != 0;
    for (const Digest& fingerprint : matrix.earns) {
      if (failed) receipts.remove(fingerprint);
      if (!succeeded || !run_id) continue;
      // A later attempt of a run inherits the results of the first, which must not grow younger by that.
      const Receipt* earlier = receipts.find(fingerprint);
      if (earlier == nullptr || earlier->run_id != *run_id) receipts.add(fingerprint, {*run_id, now});
    }
  }
}

}  // namespace ciplan::github
