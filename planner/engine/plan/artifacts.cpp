// Follows the `with` and `needs` of running tasks, and decides where each needed artifact comes from: a
// run that has receipts for it, the baseline, a release of its own, or else this run. A need is for the
// rows that the needing row's `needs_rows` takes, or else for all, and is met from one place. A row that
// starts to run has needs of its own, and may spoil an earlier choice, so the choices are made again until
// no more starts. Rows only ever start, so that ends.
#include <algorithm>

#include "engine/plan/artifact_runs.h"
#include "support/text.h"

namespace ciplan {
namespace {

class ArtifactResolver {
 public:
  explicit ArtifactResolver(Draft& draft)
      : draft_(draft), map_(draft.map), package_runs_(map_.packages.size()), artifact_runs_(std::in_place, draft) {}

  void resolve() {
    for (const TaskId task : map_.task_order) {
      if (draft_.tasks[task].runs()) start(task, draft_.tasks[task].rows);
    }
    while (!unfollowed_.empty()) {
      while (!unfollowed_.empty()) {
        for (const auto& [task, rows] : std::exchange(unfollowed_, {})) follow(task, rows);
      }
      artifact_runs_.emplace(draft_);
      for (const Taken& taken : std::exchange(taken_, {})) provide(taken.need);
    }
    // A task's own entry in the plan tells of the need for all its rows, if there is one.
    std::ranges::stable_partition(taken_, [](const Taken& taken) { return taken.need.filter.has_value(); });
    for (const Taken& taken : taken_) record(taken);
  }

 private:
  struct Need {
    TaskId task;
    TaskId user;
    std::optional<FilterId> filter;
  };

  struct Taken {
    Need need;
    ArtifactSource source;
  };

  void start(TaskId task, Rows rows) {
    package_runs_[map_.unit_of(task).package] = true;
    unfollowed_.emplace_back(task, std::move(rows));
  }

  void follow(TaskId running, const Rows& rows) {
    bool has_followed_all = false;
    for (const RowId row : rows) {
      const std::optional<FilterId> filter = map_.rows[row].needs;
      if (!filter && std::exchange(has_followed_all, true)) continue;
      map_.with.visit_named(running, seen_with_[filter ? std::optional(row) : std::nullopt], [&](TaskId partner) {
        Rows together = draft_.all_rows(partner);
        std::erase_if(together, [&](RowId other) { return other == row || !is_made_together(map_, row, other); });
        if (holds(map_.tasks[partner].rows, row)) together.insert(std::ranges::lower_bound(together, row), row);
        run_on({partner, running, filter}, together, Reason::Kind::with,
               "it runs whenever " + map_.tasks[running].id + " does");
      });
      map_.needs.visit_named(running, seen_needs_[filter], [&](TaskId needed) { provide({needed, running, filter}); });
    }
  }

  Reason reason_after(TaskId cause, TaskId task, Reason::Kind kind, std::string text) {
    Reason reason = draft_.tasks[cause].reason;
    reason.kind = kind;
    reason.text = std::move(text);
    if (!reason.chain) reason.chain = extend_chain(draft_.plan.chains, {}, map_.tasks[cause].unit, cause);
    reason.chain = extend_chain(draft_.plan.chains, reason.chain, map_.tasks[task].unit, task);
    draft_.budget.spend(reason);
    return reason;
  }

  void run_on(const Need& need, const Rows& rows, Reason::Kind kind, const std::string& why) {
    Decision& decision = draft_.tasks[need.task];
    Rows added;
    std::ranges::set_difference(rows, decision.rows, std::back_inserter(added));
    if (added.empty()) return;
    if (!decision.runs()) decision.reason = reason_after(need.user, need.task, kind, why);
    decision.instead.reset();
    for (const RowId row : added) {
      if (need.filter || !decision.sample.empty()) decision.why_on_row[row] = why;
    }
    const auto middle = decision.rows.insert(decision.rows.end(), added.begin(), added.end());
    std::ranges::inplace_merge(decision.rows, middle);
    start(need.task, std::move(added));
  }

  std::optional<ArtifactSource> find_source(TaskId task, const Rows& rows) {
    const Decision& decision = draft_.tasks[task];
    if (std::ranges::any_of(rows, [&](RowId row) { return holds(decision.rows, row); })) return std::nullopt;
    if (std::optional<ArtifactSource> held = artifact_runs_->source_of(task, rows)) return held;
    if (draft_.plan.mode != Mode::release) {
      const std::string& run = draft_.request.baseline_run;
      if (decision.stale || run.empty()) return std::nullopt;
      return ArtifactSource{.task = task, .action = Action::reuse, .run_id = run, .is_baseline = true};
    }
    if (!map_.package_of(task).release || package_runs_[map_.unit_of(task).package]) return std::nullopt;
    return ArtifactSource{task, Action::published};
  }

  void provide(const Need& need) {
    const Rows rows = draft_.needed_rows(need.task, need.filter);
    if (rows.empty()) return;  // Its line is not for them.
    if (std::optional<ArtifactSource> source = find_source(need.task, rows)) {
      taken_.push_back({need, std::move(*source)});
    } else {
      run_on(need, rows, Reason::Kind::needed,
             map_.tasks[need.user].id + " needs it, and no earlier run can supply it");
    }
  }

  [[nodiscard]] Reason reason_for(const Taken& taken) const {
    const std::string needs = map_.tasks[taken.need.user].id + " needs it; ";
    const std::string& run = taken.source.run_id;
    if (taken.source.action == Action::published)
      return {Reason::Kind::published, needs + "its package is released on its own"};
    if (!taken.source.is_baseline)
      return {Reason::Kind::receipts, concat(needs, "it passed on the same inputs in run ", run)};
    return {Reason::Kind::baseline,
            concat(needs, "it is unchanged since ", run == run_of_base ? "the base" : "run " + run)};
  }

  void record(const Taken& taken) {
    const auto& [need, source] = taken;
    draft_.sources.emplace(std::pair(need.task, need.filter), source);
    Decision& decision = draft_.tasks[need.task];
    std::vector<std::string>& runs = decision.reused_from;
    if (source.action == Action::reuse && std::ranges::count(runs, source.run_id) == 0) runs.push_back(source.run_id);
    if (decision.runs()) return;
    decision.instead = source.action;
    decision.reason = reason_for(taken);
    const bool has_one_run = !need.filter || runs.size() <= 1;
    decision.run_id = has_one_run ? source.run_id : "";
    if (!has_one_run) decision.reason.text = concat("the rows that are needed come from the runs ", join_some(runs, 3));
  }

  Draft& draft_;
  const Map& map_;
  std::map<std::optional<RowId>, std::vector<bool>> seen_with_;
  std::map<std::optional<FilterId>, std::vector<bool>> seen_needs_;
  Table<PackageId, bool> package_runs_;
  std::optional<ArtifactRuns> artifact_runs_;
  std::vector<std::pair<TaskId, Rows>> unfollowed_;
  std::vector<Taken> taken_;
};

}  // namespace

void provide_artifacts(Draft& draft) {
  if (draft.map.needs.forward.has_edges() || draft.map.with.forward.has_edges()) ArtifactResolver(draft).resolve();
}

}  // namespace ciplan
