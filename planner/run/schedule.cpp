#include "run/schedule.h"

#include <algorithm>
#include <cctype>
#include <tuple>

#include "formats/json.h"

namespace ciplan::run {
namespace {

using ecosystems::Command;
using ecosystems::Commands;
using ecosystems::Work;

// Windows has the shortest command line, of 32,767 characters. Every system cuts its lists at the same place.
constexpr size_t most_listed_bytes = 24000;

bool has_room_in_list(const Command& command) {
  size_t bytes = 0;
  for (const std::string& word : command.listed) bytes += word.size() + 3;  // With two quotes and a blank.
  return bytes < most_listed_bytes;
}

std::optional<TaskId> task_named(const Map& map, UnitId unit, std::string_view name) {
  for (const TaskId task : map.units[unit].tasks) {
    if (map.tasks[task].name == name) return task;
  }
  return std::nullopt;
}

bool is_package_task(const Map& map, TaskId task, std::string_view name) {
  return map.tasks[task].name == name && !map.is_repo_task(task);
}

// "python-version" becomes CIPLAN_ROW_PYTHON_VERSION.
std::string row_variable(std::string_view column) {
  std::string name = "CIPLAN_ROW_";
  for (const char byte : column)
    name += std::isalnum(static_cast<uint8_t>(byte)) != 0 ? static_cast<char>(std::toupper(byte)) : '_';
  return name;
}

Command shell_command(const Map& map, TaskId id, Fields row) {
  const Task& task = map.tasks[id];
  const Unit& unit = map.units[task.unit];
  const auto add_missing = [&](const Fields& fields) {
    for (const Value& field : fields) {
      if (std::ranges::count(row, field.key, &Value::key) == 0) row.push_back(field);
    }
  };
  add_missing(map.package_of(id).vars);
  if (unit.line) add_missing(map.lines[*unit.line].vars);
  Command command = {unit.root.value_or(""), {"sh", "-ec", *task.command}};
  command.environment = {{"CIPLAN_TASK", task.id},
                         {"CIPLAN_PACKAGE", map.is_repo_task(id) ? "" : map.package_of(id).name},
                         {"CIPLAN_LINE", unit.line ? map.lines[*unit.line].name : ""},
                         {"CIPLAN_ROW", json_text({.kind = Value::Kind::mapping, .items = row})}};
  for (const Column& column : flat_columns(row)) command.environment[row_variable(column.name)] = column.value->text;
  return command;
}

class Scheduler {
 public:
  Scheduler(const Map& map, const UnitProjects& projects, WantedTasks wanted, ScheduleOptions options)
      : map_(map), projects_(projects), wanted_(std::move(wanted)), options_(options) {}

  Schedule make() {
    add_missing_builds();
    std::vector<TaskId> tasks;
    std::ranges::copy_if(map_.task_order, std::back_inserter(tasks),
                         [&](TaskId task) { return wanted_.contains(task); });
    std::vector<bool> needed(map_.needs.forward.size());
    for (const TaskId task : tasks) map_.needs.visit_named(task, needed, [](TaskId /*needed*/) {});
    const auto comes_first = [&](TaskId task) { return needed[task.index] || is_package_task(map_, task, "build"); };

    for (const TaskId task : tasks) {
      if (options_.installs) add_installs(task);
    }
    for (const TaskId task : tasks) {
      if (comes_first(task)) add_task(task, true, needed[task.index]);
    }
    first_free_step_ = schedule_.steps.size();
    for (const TaskId task : tasks) {
      if (!comes_first(task)) add_task(task, false, false);
    }
    return std::move(schedule_);
  }

 private:
  // All of a command but its list.
  using Call = std::tuple<std::string, std::vector<std::string>, std::map<std::string, std::string>,
                          std::vector<std::string>, bool>;

  const Commands& commands_of(size_t project) {
    const auto [entry, is_new] = commands_.try_emplace(project);
    if (is_new) entry->second = projects_.commands(project);
    return entry->second;
  }

  const Commands& commands_of_workspace(size_t workspace) {
    const auto [entry, is_new] = workspace_commands_.try_emplace(workspace);
    if (is_new) entry->second = projects_.workspace_commands(workspace);
    return entry->second;
  }

  bool needs_builds(UnitId unit) {
    return std::ranges::any_of(projects_.of(unit), [&](size_t project) { return commands_of(project).needs_builds; });
  }

  // Only then is the job sure to have the tools for the other.
  [[nodiscard]] bool share_workspace(UnitId unit, UnitId other) const {
    return std::ranges::any_of(projects_.of(unit), [&](size_t own) {
      return std::ranges::any_of(projects_.of(other), [&](size_t theirs) {
        const discover::Project& first = projects_.project(own);
        const discover::Project& second = projects_.project(theirs);
        return first.manifest.ecosystem == second.manifest.ecosystem && first.workspace == second.workspace;
      });
    });
  }

  void add_missing_builds() {
    std::vector<UnitId> pending;
    for (const auto& [task, rows] : wanted_) {
      const bool is_build_or_test = is_package_task(map_, task, "build") || is_package_task(map_, task, "test");
      if (is_build_or_test && needs_builds(map_.tasks[task].unit)) pending.push_back(map_.tasks[task].unit);
    }
    std::set<UnitId> seen(pending.begin(), pending.end());
    while (!pending.empty()) {
      const UnitId unit = pending.back();
      pending.pop_back();
      if (const std::optional<TaskId> build = task_named(map_, unit, "build"))
        wanted_.try_emplace(*build, std::vector<Fields>{map_.rows[map_.tasks[*build].rows.front()].columns});
      for (const Dependency<UnitId>& dependency : map_.units[unit].depends) {
        if (!share_workspace(unit, dependency.on)) continue;
        loaded_by_others_.insert(dependency.on);
        if (seen.insert(dependency.on).second) pending.push_back(dependency.on);
      }
    }
  }

  size_t add_item(Item item) {
    schedule_.items.push_back(std::move(item));
    return schedule_.items.size() - 1;
  }

  // A list may grow only where that keeps the order: in the last step, or among those that nothing waits for.
  Step& step_for(const Command& command) {
    std::vector<Step>& steps = schedule_.steps;
    const auto [equal, is_new] = steps_by_command_.try_emplace(
        std::tuple(command.directory, words_of(command), command.environment), steps.size());
    if (!is_new) return steps[equal->second];
    const Call call = {command.directory, command.words, command.environment, command.after_list,
                       command.listed.empty()};
    const auto open = steps_by_call_.find(call);
    const bool can_join = options_.shares_calls && open != steps_by_call_.end() &&
                          (open->second + 1 == steps.size() || open->second >= first_free_step_) &&
                          has_room_in_list(steps[open->second].command);
    if (!can_join) {
      steps_by_call_[call] = steps.size();
      return steps.emplace_back(Step{command});
    }
    equal->second = open->second;
    std::ranges::copy(command.listed, std::back_inserter(steps[open->second].command.listed));
    return steps[open->second];
  }

  void add_work(const Work& work, size_t item, const std::vector<TaskId>& tasks, bool stops_run, bool is_needed) {
    const std::optional<TaskId> task = schedule_.items[item].task;
    if (!work.unknown.empty())
      schedule_.steps.push_back({.command = {}, .unknown = work.unknown, .items = {item}, .stops_run = is_needed});
    for (const Command& command : work.commands) {
      Step& step = step_for(command);
      if (step.items.empty() || step.items.back() != item) step.items.push_back(item);
      step.tasks.insert(step.tasks.end(), tasks.begin(), tasks.end());
      step.stops_run |= stops_run;
      step.is_built_in = !task || !map_.tasks[*task].command;
    }
  }

  void add_install(const std::vector<Command>& commands) {
    for (const Command& command : commands) {
      Step& step = step_for(command);
      step.stops_run = true;
      if (!step.items.empty()) continue;
      const std::string name = concat("install in ", shown_root(command.directory));
      if (schedule_.items.empty() || schedule_.items.back().name != name) add_item({name});
      step.items = {schedule_.items.size() - 1};
    }
  }

  // A package with nothing to do need not be installable, as a fixture may not be.
  void add_installs(TaskId task) {
    const UnitId unit = map_.tasks[task].unit;
    for (const size_t project : projects_.of(unit)) {
      if (const std::optional<size_t> workspace = projects_.project(project).workspace)
        add_install(commands_of_workspace(*workspace).install);
      const Commands& own = commands_of(project);
      const bool has_work = map_.tasks[task].command || !own.build.commands.empty() || !own.test.commands.empty();
      if (has_work || loaded_by_others_.contains(unit)) add_install(own.install);
    }
  }

  // Of the tasks of that name in the workspace. Empty if the map gives each a command of its own.
  [[nodiscard]] std::vector<TaskId> tasks_served_by_root(size_t workspace, std::string_view name) const {
    std::vector<TaskId> tasks;
    for (const UnitId unit : projects_.units_in(workspace)) {
      if (const std::optional<TaskId> task = task_named(map_, unit, name)) tasks.push_back(*task);
    }
    if (std::ranges::all_of(tasks, [&](TaskId task) { return map_.tasks[task].command != nullptr; })) tasks.clear();
    return tasks;
  }

  void add_root_work(size_t workspace, const std::string& name, bool stops_run) {
    const bool is_test = name == "test";
    if (!root_work_.emplace(workspace, name).second || (is_test && projects_.has_unit(workspace))) return;
    std::vector<TaskId> tasks = tasks_served_by_root(workspace, name);
    const Work& work = is_test ? commands_of_workspace(workspace).test : commands_of_workspace(workspace).build;
    if (tasks.empty() || (work.commands.empty() && work.unknown.empty())) return;
    if (!is_test) std::ranges::copy(tasks_served_by_root(workspace, "test"), std::back_inserter(tasks));
    const std::string& directory = projects_.project(workspace).manifest.directory;
    const size_t item = add_item({.name = concat(name, " of the workspace in ", shown_root(directory)),
                                  .is_test = is_test,
                                  .workspace = directory});
    add_work(work, item, tasks, stops_run, false);
  }

  Work work_of(TaskId id) {
    const Task& task = map_.tasks[id];
    Work all;
    if (task.command) {
      for (const Fields& row : wanted_.at(id)) all.commands.push_back(shell_command(map_, id, row));
      return all;
    }
    if (!is_package_task(map_, id, "build") && !is_package_task(map_, id, "test"))
      return {.unknown = "the map gives it no 'command'"};
    if (projects_.of(task.unit).empty()) return {.unknown = "its package has no manifest"};
    all.shows_no_tests = true;
    for (const size_t project : projects_.of(task.unit)) {
      const Work& work = task.name == "build" ? commands_of(project).build : commands_of(project).test;
      all.commands.insert(all.commands.end(), work.commands.begin(), work.commands.end());
      if (all.unknown.empty()) all.unknown = work.unknown;
      all.shows_no_tests = all.shows_no_tests && (work.shows_no_tests || work.commands.empty());
    }
    return all;
  }

  void add_task(TaskId id, bool stops_run, bool is_needed) {
    const Task& task = map_.tasks[id];
    const bool is_test = is_package_task(map_, id, "test");
    for (const size_t project : projects_.of(task.unit)) {
      const std::optional<size_t> workspace = projects_.project(project).workspace;
      if (workspace && (is_test || is_package_task(map_, id, "build"))) add_root_work(*workspace, task.name, stops_run);
    }
    const Work work = work_of(id);
    add_work(work, add_item({task.id, is_test, work.shows_no_tests, id}), {id}, stops_run, is_needed);
  }

  const Map& map_;
  const UnitProjects& projects_;
  WantedTasks wanted_;
  ScheduleOptions options_;
  Schedule schedule_;
  std::map<size_t, Commands> commands_;
  std::map<size_t, Commands> workspace_commands_;
  std::set<UnitId> loaded_by_others_;
  std::set<std::pair<size_t, std::string>> root_work_;  // That has been added, by workspace and task name.
  std::map<std::tuple<std::string, std::vector<std::string>, std::map<std::string, std::string>>, size_t>
      steps_by_command_;
  std::map<Call, size_t> steps_by_call_;
  size_t first_free_step_ = SIZE_MAX;  // No step waits for this one, or a later one.
};

}  // namespace

Schedule make_schedule(const Map& map, const UnitProjects& projects, WantedTasks wanted, ScheduleOptions options) {
  return Scheduler(map, projects, std::move(wanted), options).make();
}

std::vector<std::string> words_of(const Command& command) {
  std::vector<std::string> words = command.words;
  words.insert(words.end(), command.listed.begin(), command.listed.end());
  words.insert(words.end(), command.after_list.begin(), command.after_list.end());
  return words;
}

}  // namespace ciplan::run
