// Follows the `with` and `needs` of running tasks, and decides where each needed artifact comes from.
#include <algorithm>
#include <unordered_set>

#include "engine/draft.h"
#include "support/text.h"

namespace ciplan {
namespace {

// Visits the tasks that `from` names, through groups. `is_new` sees each node, and can cut the walk short.
template <class IsNew, class Visit>
void walk_references(const Relation& relation, TaskId from, const IsNew& is_new, const Visit& visit) {
  std::vector<uint32_t> pending = {from.index};
  while (!pending.empty()) {
    const uint32_t node = pending.back();
    pending.pop_back();
    for (const uint32_t target : relation.forward.targets(node)) {
      if (target == from.index || !is_new(target)) continue;
      if (relation.is_task(target)) {
        visit(TaskId{target});
      } else {
        pending.push_back(target);
      }
    }
  }
}

class ArtifactResolver {
 public:
  explicit ArtifactResolver(Draft& draft)
      : draft_(draft),
        map_(draft.map),
        seen_with_(map_.with.forward.size()),
        seen_needs_(map_.needs.forward.size()),
        package_runs_(map_.packages.size()) {}

  void resolve() {
    for (const TaskId task : map_.task_order) {
      if (draft_.tasks[task].runs()) start(task);
    }
    // A task that starts to run can spoil an earlier choice to take an artifact from elsewhere.
    while (!unfollowed_.empty()) {
      while (!unfollowed_.empty()) {
        for (const TaskId task : std::exchange(unfollowed_, {})) follow(task);
      }
      for (const Need& need : std::exchange(taken_elsewhere_, {})) provide(need);
    }
  }

 private:
  struct Need {
    TaskId task;
    TaskId user;
  };

  void start(TaskId task) {
    package_runs_[map_.unit_of(task).package] = true;
    unfollowed_.push_back(task);
  }

  void follow(TaskId running) {
    const auto first_time = [](std::vector<bool>& seen) {
      return [&seen](uint32_t node) {
        const bool fresh = !seen[node];
        seen[node] = true;
        return fresh;
      };
    };
    walk_references(map_.with, running, first_time(seen_with_), [&](TaskId partner) {
      run_wholly(partner, Reason::Kind::with, running, "it runs whenever " + map_.tasks[running].id + " does");
    });
    walk_references(map_.needs, running, first_time(seen_needs_), [&](TaskId needed) { provide({needed, running}); });
  }

  Reason reason_after(TaskId cause, TaskId task, Reason::Kind kind, std::string text) {
    Reason reason = draft_.tasks[cause].reason;
    reason.kind = kind;
    reason.text = std::move(text);
    if (!reason.chain) reason.chain = extend_chain(draft_.plan.chains, {}, map_.tasks[cause].unit, cause);
    reason.chain = extend_chain(draft_.plan.chains, reason.chain, map_.tasks[task].unit, task);
    return reason;
  }

  void run_wholly(TaskId task, Reason::Kind kind, TaskId cause, std::string text) {
    Decision& decision = draft_.tasks[task];
    if (!decision.runs()) {
      decision.reason = reason_after(cause, task, kind, std::move(text));
      start(task);
    }
    decision.rows = draft_.all_rows(task);
    decision.instead.reset();
    decision.run_id.clear();
    decision.passed_in.clear();
  }

  void take_elsewhere(const Need& need, Action action, Reason::Kind kind, std::string run_id, std::string_view source) {
    Decision& decision = draft_.tasks[need.task];
    decision.instead = action;
    decision.reason = {kind, concat(map_.tasks[need.user].id, " needs it; ", source, run_id)};
    decision.run_id = std::move(run_id);
    decision.passed_in.clear();
    taken_elsewhere_.push_back(need);
  }

  void provide(const Need& need) {
    const Decision& decision = draft_.tasks[need.task];
    const bool releasing = draft_.plan.mode == Mode::release;
    if (!decision.runs()) {
      if (std::string run = run_holding_with_partners(need.task); !run.empty()) {
        take_elsewhere(need, Action::reuse, Reason::Kind::receipts, std::move(run),
                       "it passed on the same inputs in run ");
        return;
      }
      if (!releasing && !decision.stale && !draft_.request.baseline_run.empty()) {
        take_elsewhere(need, Action::reuse, Reason::Kind::baseline, draft_.request.baseline_run,
                       "it is unchanged since run ");
        return;
      }
      if (releasing && map_.package_of(need.task).release && !package_runs_[map_.unit_of(need.task).package]) {
        take_elsewhere(need, Action::published, Reason::Kind::published, "", "its package is released on its own");
        return;
      }
    }
    run_wholly(need.task, Reason::Kind::needed, need.user,
               map_.tasks[need.user].id + " needs it, and no earlier run can supply it");
  }

  // The one run in which the task passed on all its rows, or "".
  [[nodiscard]] std::string run_holding(TaskId task) const {
    if (draft_.request.receipts == nullptr || draft_.tasks[task].runs()) return {};
    std::string run;
    for (const RowId row : draft_.all_rows(task)) {
      const Receipt* receipt = draft_.receipt_for(task, row);
      if (receipt == nullptr || (!run.empty() && run != receipt->run_id)) return {};
      run = receipt->run_id;
    }
    return run;
  }

  [[nodiscard]] std::string run_holding_with_partners(TaskId task) const {
    std::string run = run_holding(task);
    std::unordered_set<uint32_t> seen = {task.index};
    std::vector<TaskId> pending = {task};
    while (!run.empty() && !pending.empty()) {
      const TaskId next = pending.back();
      pending.pop_back();
      walk_references(
          map_.with, next, [&](uint32_t node) { return seen.insert(node).second; },
          [&](TaskId partner) {
            if (run_holding(partner) != run) run.clear();
            pending.push_back(partner);
          });
    }
    return run;
  }

  Draft& draft_;
  const Map& map_;
  std::vector<bool> seen_with_;
  std::vector<bool> seen_needs_;
  Table<PackageId, bool> package_runs_;
  std::vector<TaskId> unfollowed_;
  std::vector<Need> taken_elsewhere_;
};

}  // namespace

void provide_artifacts(Draft& draft) {
  if (draft.map.needs.forward.has_edges() || draft.map.with.forward.has_edges()) ArtifactResolver(draft).resolve();
}

}  // namespace ciplan
