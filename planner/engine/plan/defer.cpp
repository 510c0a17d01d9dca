// On an event that a matrix samples, leaves the rows outside each task's sample to a later run. A row that another
// task needs comes back in a later step.
#include <algorithm>
#include <map>

#include "engine/plan/draft.h"
#include "engine/plan/sample.h"
#include "engine/plan/selection.h"
#include "support/text.h"

namespace ciplan {
namespace {

using ReasonsByRow = std::map<RowId, std::string>;

std::string_view why_never_deferred(const Draft& draft, TaskId task) {
  if (!draft.why_not_sampled.empty()) return draft.why_not_sampled;
  if (draft.plan.event == Event::push && !draft.request.has_schedule) return "no scheduled run is of this branch";
  return draft.tasks[task].forced ? "it is forced" : "";
}

// The sample is chosen for all tasks, selected or not, so that it is the same whatever changed.
void add_samples(const Draft& draft, const Matrix& matrix, Table<TaskId, Rows>& spared) {
  const Map& map = draft.map;
  const Rows whole = map.rows_before_split(matrix);
  std::map<Rows, std::vector<TaskId>> tasks_by_rows;
  for (const TaskId task : map.tasks.ids()) {
    Rows rows;
    std::ranges::copy_if(map.tasks[task].rows, std::back_inserter(rows),
                         [&](RowId row) { return draft.row_allowed[row] && holds(whole, row); });
    if (!rows.empty()) tasks_by_rows[std::move(rows)].push_back(task);
  }
  std::vector<Rows> sets;
  sets.reserve(tasks_by_rows.size());
  for (const auto& [rows, tasks] : tasks_by_rows) sets.push_back(rows);
  const std::vector<Rows> samples = choose_samples(map, matrix, sets);
  for (size_t set = 0; set < sets.size(); ++set) {
    for (const TaskId task : tasks_by_rows[sets[set]])
      std::ranges::copy(samples[set], std::back_inserter(spared[task]));
  }
}

void add_rows_kept_for_change(const Draft& draft, const SampleRule& sample, ReasonsByRow& kept) {
  for (const KeptRows& entry : sample.keep_for) {
    const ChangedPath* path = draft.changed == nullptr ? nullptr : first_path_reaching(entry.paths, *draft.changed);
    if (path == nullptr && draft.changed != nullptr) continue;
    const std::string why = path == nullptr ? "the change is not known" : path->path + " changed";
    for (const RowId row : entry.rows) kept.try_emplace(row, "'keep_for' names it, and " + why);
  }
}

// The rows that a rule's `where` keeps. A sample with `keep_for` says itself which files concern all its rows, so
// there a `where` that takes them all only selects the matrix.
Table<RowId, bool> rows_named_by(const Map& map, FilterId filter, const std::vector<const Matrix*>& sampled) {
  Table<RowId, bool> named = map.filters[filter].takes;
  for (const Matrix* matrix : sampled) {
    const Rows rows = matrix->sample->keep_for.empty() ? Rows() : map.rows_before_split(*matrix);
    if (!std::ranges::all_of(rows, [&](RowId row) { return map.takes(filter, row); })) continue;
    for (const RowId row : rows) named[row] = false;
  }
  return named;
}

// Why a row outside the sample runs all the same, or "". `named` is of the rules that selected the task.
std::string why_kept(const Draft& draft, TaskId task, RowId row, const std::vector<const Table<RowId, bool>*>& named,
                     const ReasonsByRow& kept) {
  if (const auto found = kept.find(row); found != kept.end()) return found->second;
  if (std::ranges::any_of(named, [&](const Table<RowId, bool>* rows) { return (*rows)[row]; }))
    return "a rule's 'where' names it";
  // Otherwise the gate would pass on inputs that are known to fail.
  const Receipts* receipts = draft.request.receipts;
  const Receipt* latest = receipts == nullptr ? nullptr : receipts->latest(draft.request.fingerprints->of(task, row));
  return latest == nullptr || latest->passed ? "" : "it failed on the same inputs in run " + latest->run_id;
}

}  // namespace

void defer_rows(Draft& draft) {
  const Map& map = draft.map;
  const std::optional<Event> event = draft.plan.event;
  if (!event || !map.samples_on(*event)) return;
  Table<TaskId, Rows> samples(map.tasks.size());
  ReasonsByRow kept;
  std::vector<const Matrix*> sampled;  // One part of each split matrix, since the parts share their sample.
  for (const Matrix& matrix : map.matrices) {
    if (!matrix.is_sampled_on(*event) || (!sampled.empty() && sampled.back()->written_name == matrix.written_name))
      continue;
    sampled.push_back(&matrix);
    add_samples(draft, matrix, samples);
    add_rows_kept_for_change(draft, *matrix.sample, kept);
  }
  std::map<RuleId, Table<RowId, bool>> rows_of_rule;
  Table<TaskId, std::vector<const Table<RowId, bool>*>> named(map.tasks.size());
  for (const RuleId rule : draft.rules_on_some_rows) {
    const Effect& effect = map.rules[rule].effect;
    rows_of_rule[rule] = rows_named_by(map, *effect.filter, sampled);
    for (const ReachedTask& reached : tasks_and_users(map, effect.tasks, effect.filter))
      named[reached.task].push_back(&rows_of_rule[rule]);
  }
  for (const TaskId task : map.tasks.ids()) {
    Decision& decision = draft.tasks[task];
    if (samples[task].empty()) continue;
    decision.why_not_sampled = why_never_deferred(draft, task);
    if (!decision.why_not_sampled.empty()) continue;
    // A task that another stands in for may still get its rows back.
    std::erase_if(decision.replaced_by ? decision.replaced_rows : decision.rows, [&](RowId row) {
      if (!map.matrix_of(row).is_sampled_on(*event) || holds(samples[task], row)) return false;
      std::string why = why_kept(draft, task, row, named[task], kept);
      if (why.empty()) {
        decision.deferred.push_back(row);
        return true;
      }
      decision.why_on_row[row] = std::move(why);
      return false;
    });
    decision.sample = std::move(samples[task]);
  }
}

// Last, since a task may have come to run on more of its rows, or on none.
void count_deferred(Draft& draft) {
  draft.plan.deferred = Table<MatrixId, size_t>(draft.map.matrices.size());
  for (const TaskId task : draft.map.tasks.ids()) {
    Decision& decision = draft.tasks[task];
    std::erase_if(decision.deferred, [&](RowId row) {
      return decision.dropped || holds(decision.rows, row) || draft.receipt_for(task, row) != nullptr;
    });
    for (const RowId row : decision.deferred) ++draft.plan.deferred[draft.map.rows[row].matrix];
  }
}

}  // namespace ciplan
