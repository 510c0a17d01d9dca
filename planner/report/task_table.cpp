#include "report/task_table.h"

#include <algorithm>
#include <array>
#include <map>

#include "support/text.h"

namespace ciplan {
namespace {

using State = TaskTable::State;

// Lower is more telling.
size_t rank_of(const Reason& reason) {
  using enum Reason::Kind;
  constexpr std::array order = {release, changed, dependency, rule,     unowned,  needs,   forced, full,  with,
                                needed,  skipped, published,  receipts, baseline, setting, unless, event, condition};
  return static_cast<size_t>(std::ranges::find(order, reason.kind) - order.begin());
}

State state_of(Action action) {
  return std::array{State::run, State::reuse, State::published, State::passed}.at(static_cast<size_t>(action));
}

std::string brief_reason(const Map& map, const Plan& plan, UnitId unit, const Reason& reason) {
  const auto cause = [&] { return map.tasks[*plan.chains[*plan.chains[*reason.chain].previous].task].id; };
  const auto releases_it = [&](const Release& release) { return std::ranges::count(release.units, unit) != 0; };
  switch (reason.kind) {
    case Reason::Kind::release:
      return std::ranges::any_of(plan.releases, releases_it) ? "released by the tag" : "the tag runs everything";
    case Reason::Kind::changed:
      // A cause within the file, such as a version in a lockfile, says more than the path.
      if (!reason.text.starts_with(reason.path)) return reason.text;
      [[fallthrough]];
    case Reason::Kind::rule:
    case Reason::Kind::unowned:
      return (reason.through.empty() ? reason.path : reason.through) + " changed";
    case Reason::Kind::needs:
      return "needs " + cause();
    case Reason::Kind::needed:
      return "for " + cause();
    case Reason::Kind::with:
      return "with " + cause();
    case Reason::Kind::full:
      return "everything runs";
    case Reason::Kind::baseline:
      return "unchanged";
    case Reason::Kind::receipts:
      return "passed before";
    case Reason::Kind::published:
      return "released on its own";
    default:
      return reason.text;
  }
}

}  // namespace

bool TaskTable::Row::has(State state) const { return std::ranges::find(cells, state, &Cell::state) != cells.end(); }

TaskTable make_task_table(const Map& map, const Plan& plan) {
  TaskTable table;
  std::map<std::string_view, size_t> column_of;
  for (const Task& task : map.tasks) column_of.emplace(task.name, 0);
  for (const std::string& name : map.task_names) {
    if (!column_of.contains(name)) continue;
    column_of[name] = table.columns.size();
    table.columns.push_back(name);
  }

  Table<UnitId, size_t> row_of(map.units.size());
  for (const UnitId id : map.units.ids()) {
    const Unit& unit = map.units[id];
    if (unit.tasks.empty()) continue;
    row_of[id] = table.rows.size();
    table.rows.push_back({id, map.packages[unit.package].name, unit.line ? map.lines[*unit.line].name : "",
                          std::vector<TaskTable::Cell>(table.columns.size())});
    for (const TaskId task : unit.tasks) table.rows.back().cells[column_of[map.tasks[task].name]] = {State::skipped};
  }

  const auto note = [&](const Task& task, TaskTable::Cell cell, const Reason& reason) {
    TaskTable::Row& row = table.rows[row_of[task.unit]];
    row.cells[column_of[task.name]] = cell;
    if (!row.reason || rank_of(reason) < rank_of(*row.reason)) row.reason = reason;
  };
  for (const PlannedTask& planned : plan.tasks) {
    const Task& task = map.tasks[planned.task];
    const bool on_some_rows = planned.action == Action::run && planned.rows.size() < task.rows.size();
    note(task, {state_of(planned.action), on_some_rows}, planned.reason);
  }
  for (const DroppedTask& dropped : plan.dropped) note(map.tasks[dropped.task], {State::skipped}, dropped.reason);
  for (TaskTable::Row& row : table.rows) {
    if (row.reason) row.brief = brief_reason(map, plan, row.unit, *row.reason);
  }
  return table;
}

TaskTable without_idle(TaskTable table) {
  std::erase_if(table.rows, [](const TaskTable::Row& row) { return !row.reason; });
  for (auto column = std::ssize(table.columns); column-- > 0;) {
    const auto is_idle = [&](const TaskTable::Row& row) {
      const State state = row.cells.begin()[column].state;
      return state == State::not_a_task || state == State::skipped;
    };
    if (!std::ranges::all_of(table.rows, is_idle)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (TaskTable::Row& row : table.rows) row.cells.erase(row.cells.begin() + column);
  }
  return table;
}

std::string_view name_of(TaskTable::State state) {
  return std::array<std::string_view, 6>{"", "skipped", "run", "reuse", "published", "passed"}.at(
      static_cast<size_t>(state));
}

}  // namespace ciplan
