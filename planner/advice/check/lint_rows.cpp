#include "advice/check/lint_rows.h"

#include <algorithm>
#include <set>

#include "engine/plan/plan.h"
#include "support/text.h"

namespace ciplan {
namespace {

// By the name in the map, so that the parts of a split matrix are one.
using WrittenMatrices = std::map<std::string_view, const Matrix*>;

// For each `where` and each `needs_rows`, the matrices whose rows it chooses among.
std::map<FilterId, WrittenMatrices> matrices_by_filter(const Map& map) {
  Table<TaskId, WrittenMatrices> of_task(map.tasks.size());
  for (const TaskId task : map.tasks.ids()) {
    for (const RowId row : map.tasks[task].rows)
      of_task[task].emplace(map.matrix_of(row).written_name, &map.matrix_of(row));
  }
  std::map<FilterId, WrittenMatrices> found;
  const auto add = [&](std::optional<FilterId> filter, TaskId task) {
    if (filter) found[*filter].insert(of_task[task].begin(), of_task[task].end());
  };
  std::map<FilterId, std::vector<bool>> seen;
  for (const TaskId task : map.tasks.ids()) {
    add(map.tasks[task].filter, task);
    if (const std::optional<LineId> line = map.unit_of(task).line) add(map.lines[*line].filter, task);
    for (const RowId row : map.tasks[task].rows) {
      const std::optional<FilterId> filter = map.rows[row].needs;
      if (filter) map.needs.visit_named(task, seen[*filter], [&](TaskId needed) { add(filter, needed); });
    }
  }
  for (const Rule& rule : map.rules) {
    for (const TaskId task : rule.effect.tasks) add(rule.effect.filter, task);
  }
  return found;
}

void lint_partial_columns(const Map& map, std::vector<Problem>& warnings) {
  if (map.filters.empty()) return;
  std::set<std::tuple<uint32_t, uint32_t, std::string_view>> seen;  // One text is read for each line, or each row.
  for (const auto& [filter, matrices] : matrices_by_filter(map)) {
    for (const Filter::Condition& condition : map.filters[filter].conditions) {
      for (const auto& [name, matrix] : matrices) {
        if (!seen.emplace(condition.place.line, condition.place.column, name).second) continue;
        const Rows rows = map.rows_before_split(*matrix);
        const auto lacks_it = [&](RowId row) {
          return find_column(map.rows[row].columns, condition.column) == nullptr;
        };
        const auto lacking = static_cast<size_t>(std::ranges::count_if(rows, lacks_it));
        if (lacking == 0 || lacking == rows.size()) continue;
        warnings.push_back(
            {concat("the column ", in_quotes(condition.column), " is missing from ", lacking, " of the ", rows.size(),
                    " rows of ", in_quotes(name), ", and a row that lacks it always matches"),
             "give every row the column; or, to keep rare rows in a sample, use 'keep_for'", map.file_name,
             condition.place});
      }
    }
  }
}

// By the name in the map: whether a plan of everything defers some of a matrix's rows, and whether needs bring any
// back.
struct SampleUse {
  std::set<std::string_view> defers;
  std::set<std::string_view> is_needed;
};

SampleUse try_samples(const Map& map) {
  SampleUse use;
  for (const Event event : {Event::pull_request, Event::merge_group, Event::push}) {
    if (!map.samples_on(event)) continue;
    const Plan plan = make_plan(map, {.scope = Everything{}, .event = event, .since_last_run = ChangedPaths()});
    for (const PlannedTask& task : plan.tasks) {
      for (const RowId row : task.deferred) use.defers.insert(map.matrix_of(row).written_name);
      for (const auto& [row, why] : task.why_on_row) use.is_needed.insert(map.matrix_of(row).written_name);
    }
  }
  return use;
}

void lint_useless_samples(const Map& map, std::vector<Problem>& warnings) {
  SampleUse use = try_samples(map);
  for (const Matrix& matrix : map.matrices) {
    if (!matrix.sample || !use.defers.insert(matrix.written_name).second) continue;
    std::string hint = "it takes every row to show what it asks for: cover fewer columns, or remove it";
    if (use.is_needed.contains(matrix.written_name))
      hint =
          "other tasks need all its rows: narrow that with 'needs_rows' in their matrices, this one too, or remove it";
    if (std::ranges::none_of(matrix.sample->events, [&](Event event) { return matrix.is_for(event); }))
      hint = "the matrix is for none of the sample's 'events': add one, or remove it";
    warnings.push_back({concat("the sample of ", in_quotes(matrix.written_name), " can defer nothing"), std::move(hint),
                        map.file_name, matrix.sample->place});
  }
}

}  // namespace

std::vector<Problem> lint_rows(const Map& map) {
  std::vector<Problem> warnings;
  lint_partial_columns(map, warnings);
  lint_useless_samples(map, warnings);
  return warnings;
}

}  // namespace ciplan
