// A later attempt of a run reports the results that it only inherited beside those of the jobs that it repeated, and
// nothing tells them apart. So each is dated in the way that runs more: a failure always counts as of now, and a pass
// as of the time when the run was first judged. A pass can then overturn its own run's failure, and never what another
// run found since.
#include "engine/plan/settle.h"

#include <algorithm>
#include <set>

namespace ciplan {
namespace {

// The worst outcome of the jobs that each receipt, and each task with `receipts: last`, depends on.
struct WorstOutcomes {
  std::map<Digest, JobOutcome> fingerprints;
  std::map<std::string, JobOutcome> last_tasks;

  void add(const GatePlan::Matrix& matrix, const std::vector<JobOutcome>& outcomes) {
    const auto worsen = [](JobOutcome& known, JobOutcome outcome) { known = std::max(known, outcome); };
    const JobOutcome worst = std::ranges::max(outcomes);
    std::map<std::string_view, JobOutcome> tasks;
    for (size_t job = 0; job < outcomes.size(); ++job) {
      for (const Digest& fingerprint : matrix.jobs[job].earns) worsen(fingerprints[fingerprint], outcomes[job]);
      for (const std::string& task : matrix.jobs[job].tasks) worsen(tasks[task], outcomes[job]);
    }
    for (const Digest& fingerprint : matrix.earns) worsen(fingerprints[fingerprint], worst);
    // One that another stands in for is in no job.
    for (const std::string& task : matrix.last_tasks)
      worsen(last_tasks[task], tasks.contains(task) ? tasks[task] : worst);
  }
};

class Settlement {
 public:
  Settlement(Receipts& receipts, const JudgedRun& run) : receipts_(receipts), run_(run) {
    const auto known = receipts.runs.find(run.id);
    is_new_ = run.attempt == 1 && known == receipts.runs.end();
    if (is_new_) first_judged_ = run.now;
    if (known != receipts.runs.end()) first_judged_ = known->second.first_judged;
  }

  void note_run(const std::string& commit) {
    if (first_judged_) receipts_.runs[run_.id] = {*first_judged_, run_.attempt, commit};
  }

  bool settle(const GatePlan& plan, const JobResults& results) {
    follow_branch(plan);
    if (plan.job_count() != 0 || run_.gate_failed) note_run(plan.head);
    const Outcomes outcomes = find_outcomes(plan, results, run_.jobs);
    WorstOutcomes worst;
    for (size_t at = 0; at < plan.matrices.size(); ++at) {
      if (outcomes.jobs[at].empty()) continue;
      worst.add(plan.matrices[at], outcomes.jobs[at]);
      if (std::ranges::max(outcomes.jobs[at]) == JobOutcome::failed && !plan.has_fingerprints)
        fail(matrix_failure_mark(plan.matrices[at].name));
    }
    const auto earns = [&](JobOutcome outcome) { return outcome == JobOutcome::passed && run_.tested_the_head; };
    bool all_dated = true;
    for (const auto& [fingerprint, outcome] : worst.fingerprints) {
      all_dated = all_dated && (!earns(outcome) || first_judged_);
      if (earns(outcome)) pass(fingerprint);
      if (outcome == JobOutcome::failed) fail(fingerprint);
      if (outcome == JobOutcome::not_run) withdraw(fingerprint);
    }
    for (const auto& [task, outcome] : worst.last_tasks) mark_as_last(task, earns(outcome));
    return all_dated;
  }

  // What passed in an earlier attempt and not in this one was started anew, which dropped its artifacts.
  void withdraw(const Digest& fingerprint) {
    const Receipt* earlier = receipts_.find(fingerprint);
    if (run_.attempt != 1 && earlier != nullptr && earlier->run_id == run_.id) fail(fingerprint);
  }

  // They stay in the file as this run's, so that no later attempt of an earlier run can bring them back.
  void end_last_runs(const std::set<std::string_view>& but = {}) {
    for (auto& [task, last] : receipts_.last.tasks) {
      if (but.contains(task)) continue;
      if (!is_from_later_run(last)) last.run_id = run_.id;
      last.passed = false;
    }
  }

 private:
  void follow_branch(const GatePlan& plan) {
    LastRuns& last = receipts_.last;
    std::set<std::string_view> known(plan.standing.begin(), plan.standing.end());
    for (const GatePlan::Matrix& matrix : plan.matrices)
      known.insert(matrix.last_tasks.begin(), matrix.last_tasks.end());
    if (last.branch != plan.branch) known.clear();
    end_last_runs(known);
    last.branch = plan.branch;
    if (plan.follows_branch && plan.is_push && (is_new_ || last.commit.empty())) last.commit = plan.head;
  }

  void pass(const Digest& fingerprint) {
    const Receipt* earlier = receipts_.latest(fingerprint);
    const bool is_own = earlier != nullptr && earlier->run_id == run_.id;
    if (!first_judged_) return;
    const bool is_latest = is_new_ || earlier == nullptr || earlier->time < *first_judged_;
    if (is_own || is_latest) receipts_.replace(fingerprint, {run_.id, *first_judged_});
  }

  // A runner whose clock is behind must not date it before the pass, which other files may hold too.
  void fail(const Digest& fingerprint, const std::string& run_id) {
    const Receipt* earlier = receipts_.latest(fingerprint);
    receipts_.replace(fingerprint, {run_id, std::max(run_.now, earlier == nullptr ? Moment() : earlier->time), false});
  }

  // The failure that another run found stays that run's, so that no later attempt of this one can overturn it.
  void fail(const Digest& fingerprint) {
    const Receipt* earlier = receipts_.latest(fingerprint);
    fail(fingerprint,
         earlier != nullptr && !earlier->passed && is_from_later_run(*earlier) ? earlier->run_id : run_.id);
  }

  // After another run, nobody knows whose deploy is live: this attempt may have repeated its own, or not.
  void mark_as_last(const std::string& task, bool passed) {
    const auto [entry, is_first] = receipts_.last.tasks.try_emplace(task);
    Receipt& last = entry->second;
    const bool is_overtaken = !is_first && is_from_later_run(last);
    if (passed && first_judged_ && !is_overtaken) {
      last = {run_.id, *first_judged_};
    } else {
      last = {is_overtaken ? last.run_id : run_.id, std::max(run_.now, last.time), false};
    }
  }

  [[nodiscard]] bool is_from_later_run(const Receipt& receipt) const {
    return !is_new_ && receipt.run_id != run_.id && (!first_judged_ || receipt.time >= *first_judged_);
  }

  Receipts& receipts_;
  const JudgedRun& run_;
  bool is_new_;
  std::optional<Moment> first_judged_;  // Absent for a later attempt of a run that the file does not know.
};

}  // namespace

bool settle_receipts(Receipts& receipts, const std::optional<GatePlan>& plan, const JobResults& results,
                     const JudgedRun& run) {
  if (plan) receipts.drop_expired(run.now, plan->max_age_days);
  Settlement settlement(receipts, run);
  if (plan) return settlement.settle(*plan, results);
  settlement.note_run({});
  for (const auto& [fingerprint, receipt] : receipts.all()) settlement.withdraw(fingerprint);
  settlement.end_last_runs();  // Nothing tells what its jobs deployed.
  return true;
}

}  // namespace ciplan
