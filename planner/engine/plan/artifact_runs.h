// Which earlier run holds a task's artifacts, by the receipts. Private to the steps of `make_plan`.
#pragma once

#include "engine/plan/draft.h"

namespace ciplan {

// Whether a task that runs on `row` takes along a partner of its `with` on `other`. Under `needs_rows`, each row of a
// matrix makes its artifacts by itself.
bool is_made_together(const Map& map, RowId row, RowId other);

// It keeps what it has worked out, so it holds only until a task gains a row.
class ArtifactRuns {
 public:
  explicit ArtifactRuns(const Draft& draft) : draft_(draft), map_(draft.map) {}

  // The one run in which the task passed on all these rows, and so did all that its `with` leads to. Nothing if there
  // is none, or if any of that is made anew in this run.
  std::optional<ArtifactSource> source_of(TaskId task, const Rows& rows);

 private:
  // The one run that holds all the artifacts seen so far: its id, or "" if there is none. Unset before the first.
  using CommonRun = std::optional<std::string_view>;

  [[nodiscard]] std::string_view run_of_row(TaskId task, RowId row) const;
  const std::vector<CommonRun>& runs_with_partners(std::optional<RowId> row);

  const Draft& draft_;
  const Map& map_;
  std::optional<Components> components_;                          // Of `with`.
  std::map<std::optional<RowId>, std::vector<CommonRun>> known_;  // For one row or for all, then by component.
};

}  // namespace ciplan
