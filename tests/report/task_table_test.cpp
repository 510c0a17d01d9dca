#include "report/task_table.h"

#include <doctest/doctest.h>

#include "helpers/desk.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

std::string table_rows(const TaskTable& table) {
  std::string out = join(table.columns, ",") + '\n';
  for (const TaskTable::Row& row : table.rows) {
    out += concat(row.package, '|', row.line, '|');
    for (const TaskTable::Cell cell : row.cells) out += concat(name_of(cell.state), cell.on_some_rows ? "*," : ",");
    out += row.brief + '\n';
  }
  return out;
}

}  // namespace

TEST_CASE("the table has a row for each unit, with its most telling reason") {
  const Map map = map_of(desk_map);
  const TaskTable table = make_task_table(map, make_plan(map, with_baseline({"app/tests/t.c"})));
  CHECK(table_rows(table) ==
        "build,test\nlib||reuse,skipped,unchanged\napp||reuse,run,app/tests/t.c changed\ntool||skipped,skipped,\n");
  CHECK(table_rows(without_idle(table)) ==
        "build,test\nlib||reuse,skipped,unchanged\napp||reuse,run,app/tests/t.c changed\n");
  CHECK(table_rows(without_idle(make_task_table(map, make_plan(map, {files({"app/a.c"})})))) ==
        "build,test\nlib||run,skipped,for app:test\napp||run,run,app/a.c changed\n");
}

TEST_CASE("the table tells lines, missing tasks, partial runs and skips apart") {
  const Map map = map_of(R"(lines: {old: {status: retired}, new: {status: current}}
packages:
  a: {root: {old: a1, new: a2}}
  b: {root: b, tasks: {test: false}}
rules: [{match: x, run: [test], where: {os: linux}}]
matrices: {ci: {tasks: "*", axes: {os: [linux, mac]}}}
)");
  const Plan plan = make_plan(map, {.scope = files({"x", "b/f"}), .skip = {{select_tasks(map, "build"), "--skip"}}});
  CHECK(table_rows(make_task_table(map, plan)) ==
        "build,test\na|new|skipped,run*,x changed\nb||skipped,,skipped by --skip\n");
  CHECK(without_idle(make_task_table(map, plan)).columns == Names{"test"});
}

}  // namespace ciplan::testing
