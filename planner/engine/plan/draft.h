// A plan in the making. Private to the steps of `make_plan`, which are declared here in their order. Selection gives
// each task a `Decision` with the rows that it would run on. Each step then takes rows away or adds them, and records
// why.
#pragma once

#include "engine/plan/plan.h"

namespace ciplan {

struct Decision {
  bool stale = false;                  // The change reaches it, so the baseline's artifact is out of date.
  Rows rows = {};                      // Empty unless it runs.
  std::optional<Action> instead = {};  // What takes its place, if it is in the plan and does not run.
  Reason reason = {};
  std::optional<Reason> dropped = {};  // Why it was taken out after it was selected.
  bool forced = false;
  std::string run_id = {};
  std::vector<std::string> reused_from = {};
  Rows passed = {};   // The rows that it need not run on, since receipts show a pass.
  Rows skipped = {};  // The rows that --skip or an override took from it.

  Rows sample = {};
  Rows deferred = {};
  std::string_view why_not_sampled = {};
  std::map<RowId, std::string> why_on_row = {};

  // For `unless`: the task that stands in for this one, and the rows that this one gave up.
  std::optional<TaskId> replaced_by = {};
  Rows replaced_rows = {};

  [[nodiscard]] bool runs() const { return !rows.empty(); }
};

struct Draft {
  const Map& map;
  const Request& request;
  Plan plan = {};
  Table<TaskId, Decision> tasks = {};
  Table<RowId, bool> row_allowed = {};
  Table<MatrixId, const Receipt*> matrix_failures = {};
  ReasonBudget budget = {};

  // What samples need to know of the change.
  const ChangedPaths* changed = nullptr;  // Null if it is not known.
  std::string_view why_not_sampled = {};
  std::vector<RuleId> rules_on_some_rows = {};

  // The needed artifacts that this run does not make, by task and by the `needs_rows` that asks for them.
  std::map<std::pair<TaskId, std::optional<FilterId>>, ArtifactSource> sources = {};

  // The task's rows that the settings and the event leave, or all of them if they leave none: a needed task must run
  // somewhere.
  [[nodiscard]] Rows all_rows(TaskId task) const { return needed_rows(task, std::nullopt); }

  // The same, of those that a `needs_rows` takes.
  [[nodiscard]] Rows needed_rows(TaskId task, std::optional<FilterId> filter) const;

  // The receipt that spares the task this row, or null. Both are for the steps from `drop_passed` on.
  [[nodiscard]] const Receipt* receipt_for(TaskId task, RowId row) const;

  // The receipt of a run that can supply the task's artifact for this row, or null.
  [[nodiscard]] const Receipt* artifact_for(TaskId task, RowId row) const;
};

void apply_conditions(Draft& draft);
void apply_settings(Draft& draft);
void apply_event(Draft& draft);
void apply_unless(Draft& draft);
void apply_overrides(Draft& draft);
void defer_rows(Draft& draft);
void drop_passed(Draft& draft);
void provide_artifacts(Draft& draft);
void report_skips(Draft& draft);
void count_deferred(Draft& draft);
void make_jobs(Draft& draft);
void list_earned_receipts(Draft& draft);
void list_last_tasks(Draft& draft);

// The runs whose receipts spare the task the rows that it does not run on.
std::vector<std::string> runs_passed_in(const Draft& draft, TaskId task);

// The first changed path by name that the globs match, or may match inside a submodule or a link. Null if there is
// none.
const ChangedPath* first_path_reaching(const GlobList& globs, const ChangedPaths& changed);

void skip_task(Decision& decision, const AskedTasks& asked);

}  // namespace ciplan
