// A plan as a table, in no format: a row for each unit, a column for each task name. Its text comes from
// the repository, and is not yet printable or escaped.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/plan/plan.h"

namespace ciplan {

struct TaskTable {
  enum class State : uint8_t { not_a_task, skipped, run, reuse, published, passed };

  struct Cell {
    State state = State::not_a_task;
    bool on_some_rows = false;  // It runs, but not on every matrix row that it has.

    friend bool operator==(Cell, Cell) = default;
  };

  struct Row {
    UnitId unit;
    std::string package;
    std::string line;         // Empty for a package without lines.
    std::vector<Cell> cells;  // One for each column.
    // The most telling: a change of its own comes before a dependency's, and work before reuse. Absent
    // if the plan never touched the unit.
    std::optional<Reason> reason = {};
    std::string brief = {};  // The reason in a few words.

    [[nodiscard]] bool has(State state) const;
  };

  std::vector<std::string> columns;  // Task names.
  std::vector<Row> rows;             // In the map's order, without the units that have no task.
};

TaskTable make_task_table(const Map& map, const Plan& plan);

// Without the rows that have no reason, and the columns in which nothing then happens.
TaskTable without_idle(TaskTable table);

// "" for `not_a_task`.
std::string_view name_of(TaskTable::State state);

}  // namespace ciplan
