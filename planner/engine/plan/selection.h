// The first step of a plan: the tasks that a change selects, on which rows, and why. Later steps narrow and widen this.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/plan/reason.h"
#include "map/model.h"
#include "support/change.h"

namespace ciplan {

struct Selection {
  struct Entry {
    bool stale = false;  // The change reaches the task, if only on rows that --set rules out.
    Rows rows = {};
    Reason reason = {};
  };

  Table<TaskId, Entry> tasks;
  Chains chains = {};
  std::optional<Reason> full = {};
  std::vector<std::string> forcing_paths = {};  // Each path that alone would select everything.
  std::vector<Problem> warnings = {};
  ReasonBudget budget = {};
  bool own_file_changed = false;
  std::vector<RuleId> rules_on_some_rows = {};  // Those with a `where` that a path set off.
};

// The order of the paths plays no part. Throws an Error (bad input) for `unowned: error`.
Selection select_by_change(const Map& map, const ChangedPaths& changed, const Settings& settings = {});

Selection select_everything(const Map& map, const Reason& reason);

// Whether a `where` names a column that --set gives another value.
bool contradicts(const Map& map, std::optional<FilterId> filter, const Settings& settings);

// A task that is selected because it was named, or because it needs `cause`.
struct ReachedTask {
  TaskId task;
  std::optional<TaskId> cause;
};

// The tasks, then all that need them, nearest first. A task with no row that the filter takes is
// left out, and passes nothing on.
std::vector<ReachedTask> tasks_and_users(const Map& map, const std::vector<TaskId>& tasks,
                                         std::optional<FilterId> filter);

}  // namespace ciplan
