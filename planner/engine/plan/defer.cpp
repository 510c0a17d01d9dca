// On a pull request, leaves the rows outside each task's sample to a later run.
#include <algorithm>
#include <map>

#include "engine/plan/draft.h"
#include "engine/plan/sample.h"
#include "engine/plan/selection.h"

namespace ciplan {
namespace {

std::string_view why_never_deferred(const Draft& draft, TaskId task) {
  if (draft.map_may_have_changed) return "the map, or a file that it reads, may have changed";
  if (draft.tasks[task].forced) return "it is forced";
  return draft.map.needs.backward.targets(task.index).empty() ? "" : "another task needs its artifacts";
}

// Every task has its say, selected or not, so that the change plays no part in the sample.
void add_samples(const Draft& draft, MatrixId matrix, Table<TaskId, Rows>& spared) {
  const Map& map = draft.map;
  std::map<Rows, std::vector<TaskId>> tasks_by_rows;
  for (const TaskId task : map.tasks.ids()) {
    Rows rows;
    std::ranges::copy_if(map.tasks[task].rows, std::back_inserter(rows),
                         [&](RowId row) { return map.rows[row].matrix == matrix && draft.row_allowed[row]; });
    if (!rows.empty()) tasks_by_rows[std::move(rows)].push_back(task);
  }
  std::vector<Rows> sets;
  sets.reserve(tasks_by_rows.size());
  for (const auto& [rows, tasks] : tasks_by_rows) sets.push_back(rows);
  const std::vector<Rows> samples = choose_samples(map, map.matrices[matrix], sets);
  for (size_t set = 0; set < sets.size(); ++set) {
    for (const TaskId task : tasks_by_rows[sets[set]])
      std::ranges::copy(samples[set], std::back_inserter(spared[task]));
  }
}

}  // namespace

void defer_rows(Draft& draft) {
  const Map& map = draft.map;
  const auto is_sampled = [](const Matrix& matrix) { return matrix.sample.has_value(); };
  if (draft.plan.event != Event::pull_request || std::ranges::none_of(map.matrices, is_sampled)) return;
  Table<TaskId, Rows> samples(map.tasks.size());
  for (const MatrixId matrix : map.matrices.ids()) {
    if (is_sampled(map.matrices[matrix])) add_samples(draft, matrix, samples);
  }
  Table<TaskId, std::vector<FilterId>> named(map.tasks.size());
  for (const RuleId rule : draft.rules_on_some_rows) {
    const Effect& effect = map.rules[rule].effect;
    for (const ReachedTask& reached : tasks_and_users(map, effect.tasks, effect.filter))
      named[reached.task].push_back(*effect.filter);
  }
  for (const TaskId task : map.tasks.ids()) {
    Decision& decision = draft.tasks[task];
    if (samples[task].empty()) continue;
    decision.why_not_sampled = why_never_deferred(draft, task);
    if (!decision.why_not_sampled.empty()) continue;
    // A task that another stands in for may still get its rows back.
    std::erase_if(decision.replaced_by ? decision.replaced_rows : decision.rows, [&](RowId row) {
      const bool stays = !is_sampled(map.matrices[map.rows[row].matrix]) || holds(samples[task], row) ||
                         std::ranges::any_of(named[task], [&](FilterId filter) { return map.takes(filter, row); });
      if (!stays) decision.deferred.push_back(row);
      return !stays;
    });
    decision.sample = std::move(samples[task]);
  }
}

// Last, since a task may have come to run on all its rows, or on none.
void count_deferred(Draft& draft) {
  draft.plan.deferred = Table<MatrixId, size_t>(draft.map.matrices.size());
  for (const TaskId task : draft.map.tasks.ids()) {
    Decision& decision = draft.tasks[task];
    if (decision.deferred.empty()) continue;
    if (holds(decision.rows, decision.deferred.front())) decision.why_not_sampled = "it runs with another task";
    const bool is_planned = decision.runs() || decision.instead == Action::passed;
    std::erase_if(decision.deferred, [&](RowId row) {
      return !is_planned || holds(decision.rows, row) || draft.receipt_for(task, row) != nullptr;
    });
    for (const RowId row : decision.deferred) ++draft.plan.deferred[draft.map.rows[row].matrix];
  }
}

}  // namespace ciplan
