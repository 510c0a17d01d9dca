// Gives each task its rows, and checks that the tasks can run as the matrices place them.
#include <algorithm>
#include <set>

#include "map/limits.h"
#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

size_t printed_size(const Fields& fields) {
  size_t bytes = 0;
  for (const Value& field : fields) bytes += 8 + field.key.size() + field.text.size() + printed_size(field.items);
  return bytes;
}

std::optional<FilterId> line_filter(const Map& map, TaskId task) {
  const std::optional<LineId> line = map.unit_of(task).line;
  return line ? map.lines[*line].filter : std::nullopt;
}

void assign_rows(Loader& loader) {
  Map& map = loader.map;
  size_t pairs = 0;
  size_t bytes = 0;
  size_t line_bytes = 0;
  for (const Line& line : map.lines) line_bytes = std::max(line_bytes, printed_size(line.vars));
  for (const MatrixId id : map.matrices.ids()) {
    const Matrix& matrix = map.matrices[id];
    const size_t copies = matrix.per == JobPer::line ? std::max(map.lines.size(), 1U) : 1;
    loader.spend(matrix.rows.size() * loader.matrix_tasks[id].size(), matrix.place);
    for (const RowId row : matrix.rows) {
      const size_t job_size = 200 + printed_size(map.rows[row].columns) + line_bytes;
      bytes += job_size * copies * std::min<size_t>(matrix.shards, loader.matrix_tasks[id].size());
      for (const TaskId task : loader.matrix_tasks[id]) {
        if (!map.takes(map.tasks[task].filter, row) || !map.takes(line_filter(map, task), row)) continue;
        map.tasks[task].rows.push_back(row);
        ++pairs;
        bytes += 2 * map.tasks[task].id.size() * (map.unit_of(task).line ? 1 : copies);
        if (matrix.per == JobPer::task)
          bytes += job_size + printed_size(map.package_of(task).vars) + map.unit_of(task).root.value_or("").size();
      }
      if (pairs > limits::task_rows || bytes > limits::job_bytes) {
        loader.reader.stop(matrix.place,
                           concat("a full plan would pass the limit of ", limits::task_rows, " task runs or ",
                                  limits::job_bytes >> 20U, " MiB of jobs"),
                           "use fewer rows, or 'per: row' with 'shards'");
      }
    }
  }
  // The rows of a split matrix's parts are interleaved.
  for (const TaskId task : map.tasks.ids()) std::ranges::sort(map.tasks[task].rows);
}

void check_tasks_have_rows(Loader& loader) {
  const Map& map = loader.map;
  std::set<std::string_view> reported;
  for (const TaskId id : map.tasks.ids()) {
    const Task& task = map.tasks[id];
    if (!task.rows.empty() || !reported.insert(task.name).second) continue;
    Rows offered;
    for (const MatrixId matrix : map.matrices.ids()) {
      if (std::ranges::binary_search(loader.matrix_tasks[matrix], id))
        std::ranges::copy(map.matrices[matrix].rows, std::back_inserter(offered));
    }
    loader.reader.report(task.place, concat("the task ", in_quotes(task.id), " fits no row of any matrix"),
                         offered.empty()
                             ? concat("add it to a matrix's 'tasks', or remove it with '", task.name, ": false'")
                             : describe_misfit(map, {task.filter, line_filter(map, id)}, offered));
  }
}

void check_rules_have_rows(Loader& loader) {
  const Map& map = loader.map;
  for (const Rule& rule : map.rules) {
    if (!rule.effect.filter || rule.effect.tasks.empty()) continue;
    const auto has_row = [&](TaskId task) {
      const Rows& rows = map.tasks[task].rows;
      loader.spend(rows.size(), rule.place);
      return rows.empty() || std::ranges::any_of(rows, [&](RowId row) { return map.takes(rule.effect.filter, row); });
    };
    if (std::ranges::none_of(rule.effect.tasks, has_row)) {
      loader.reader.report(rule.place, "this rule's 'where' leaves its tasks no row",
                           describe_misfit(map, {rule.effect.filter}, map.tasks[rule.effect.tasks.front()].rows));
    }
  }
}

// Tasks with the same line and the same rows of a matrix are in the same jobs.
using JobKey = std::pair<std::optional<LineId>, Rows>;

// Whether `needed` is in each job of `task`. Rows that are not for the line of `needed` are exempt.
bool shares_jobs(const Map& map, JobPer per, const JobKey& task, const JobKey& needed) {
  if (per == JobPer::task) return false;
  if (per == JobPer::line && task.first && needed.first && task.first != needed.first) return false;
  bool shares_any = false;
  for (const RowId row : task.second) {
    if (needed.first && !map.takes(map.lines[*needed.first].filter, row)) continue;
    if (!holds(needed.second, row)) return false;
    if (per == JobPer::line && !task.first && needed.first && map.lines_fitting(row).size() > 1) return false;
    shares_any = true;
  }
  return shares_any;
}

void check_needs_share_jobs(Loader& loader, MatrixId id) {
  const Map& map = loader.map;
  const Matrix& matrix = map.matrices[id];
  std::map<JobKey, std::vector<TaskId>> by_key;
  std::map<TaskId, const JobKey*> key_of_task;
  for (const TaskId task : loader.matrix_tasks[id]) {
    JobKey key{map.unit_of(task).line, {}};
    loader.spend(map.tasks[task].rows.size(), matrix.place);
    std::ranges::copy_if(map.tasks[task].rows, std::back_inserter(key.second),
                         [&](RowId row) { return map.rows[row].matrix == id; });
    if (key.second.empty()) continue;
    const auto entry = by_key.try_emplace(std::move(key)).first;
    entry->second.push_back(task);
    key_of_task[task] = &entry->first;
  }
  for (const auto& [key, tasks] : by_key) {
    loader.spend(map.needs.backward.size() / 8, matrix.place);
    std::vector<bool> seen(map.needs.backward.size());
    std::set<const JobKey*> compatible;
    std::vector<std::pair<uint32_t, TaskId>> pending;
    for (const TaskId task : tasks) pending.emplace_back(task.index, task);
    while (!pending.empty()) {
      const auto [node, needed] = pending.back();
      pending.pop_back();
      for (const uint32_t user : map.needs.backward.targets(node)) {
        loader.spend(1, matrix.place);
        if (user == needed.index || seen[user]) continue;
        seen[user] = true;
        if (!map.needs.is_task(user)) pending.emplace_back(user, needed);
        const auto other = key_of_task.find(TaskId{user});
        if (other == key_of_task.end() || !compatible.insert(other->second).second) continue;
        loader.spend(other->second->second.size() * (1 + map.lines.size()), matrix.place);
        if (shares_jobs(map, matrix.per, *other->second, key)) continue;
        loader.reader.report(
            loader.task_specs[loader.spec_of_task[TaskId{user}]].needs->place,
            concat(in_quotes(map.tasks[TaskId{user}].id), " needs ", in_quotes(map.tasks[needed].id),
                   ", but the matrix ", in_quotes(matrix.name), " would run them in separate jobs, side by side"),
            "put them in different matrices, or on the same rows of one with 'per: row'");
        return;
      }
    }
  }
}

}  // namespace

void place_tasks(Loader& loader) {
  assign_rows(loader);
  check_tasks_have_rows(loader);
  check_rules_have_rows(loader);
  if (!loader.map.needs.forward.has_edges()) return;
  check_needed_rows(loader);
  widen_rules_to_needing_rows(loader);
  for (const MatrixId matrix : loader.map.matrices.ids()) check_needs_share_jobs(loader, matrix);
}

}  // namespace ciplan
