#include "app/run.h"

#include <algorithm>
#include <filesystem>

#include "app/steps/sources.h"
#include "engine/plan/shards.h"
#include "formats/json.h"
#include "map/load/load.h"
#include "map/selector.h"
#include "support/files.h"

namespace ciplan::app {
namespace {

using run::WantedTasks;

// No earlier run supplies artifacts here, so all that a task needs is planned too.
Plan plan_for_run(const Checkout& checkout, const RunRequest& request, PreparedRun& prepared) {
  LocalRequest local = request.local;
  local.no_baseline = true;
  if (!request.all) {
    LocalPlan planned = plan_locally(checkout, prepared.map, local);
    prepared.subject = std::move(planned.subject);
    return std::move(planned.plan);
  }
  // A matrix that is only for pushes may deploy, so it must be asked for.
  local.options.event = local.options.event.value_or(Event::pull_request);
  return plan_scope(checkout, prepared.map, checkout.find_head(), Everything{"--all was given", true}, local.options)
      .plan;
}

WantedTasks planned_tasks(const Map& map, const Plan& plan, const RunRequest& request) {
  std::map<TaskId, const PlannedTask*> running;
  for (const PlannedTask& planned : plan.tasks) {
    if (planned.action == Action::run) running.emplace(planned.task, &planned);
  }
  std::vector<uint32_t> named;
  for (const TaskId task : select_tasks(map, request.selector.value_or("all"))) {
    if (running.contains(task)) named.push_back(task.index);
  }
  const std::vector<bool> with_needs = nodes_reached(map.needs.forward, named);
  std::vector<TaskId> tasks;
  std::ranges::copy_if(map.task_order, std::back_inserter(tasks),
                       [&](TaskId task) { return with_needs[task.index] && running.contains(task); });
  if (const std::optional<Shard> shard = request.shard) {
    std::vector<std::vector<TaskId>> shards = make_shards(map, tasks, shard->count, Together::package);
    tasks = shard->number <= shards.size() ? std::move(shards[shard->number - 1]) : std::vector<TaskId>();
  }
  WantedTasks wanted;
  for (const TaskId task : tasks) {
    for (const RowId row : running[task]->rows) wanted[task].push_back(map.rows[row].columns);
  }
  return wanted;
}

Fields row_of_job(const Value& job) {
  static const Glob own_field("{name,tasks,packages,ciplan}");
  static const Glob of_task("{package,task,root,line,status}");
  Fields row = job.items;
  std::erase_if(row, [&](const Value& field) {
    return own_field.matches(field.key) || (job.find("task") != nullptr && of_task.matches(field.key));
  });
  return row;
}

// A plan leaves out a needed task that has passed before. If that one would have been in this very job, no other job
// has its artifact to hand over.
void add_needs_of_same_job(const Map& map, const Fields& row, WantedTasks& wanted) {
  std::vector<TaskId> pending;
  for (const auto& [task, rows] : wanted) pending.push_back(task);
  std::vector<bool> seen;
  while (!pending.empty()) {
    const TaskId task = pending.back();
    pending.pop_back();
    map.needs.visit_named(task, seen, [&](TaskId needed) {
      const bool shares_row =
          std::ranges::any_of(map.tasks[needed].rows, [&](RowId own) { return holds(map.tasks[task].rows, own); });
      if (shares_row && wanted.try_emplace(needed, std::vector<Fields>{row}).second) pending.push_back(needed);
    });
  }
}

WantedTasks tasks_of_job(const Map& map, const std::string& file) {
  const std::string name = file == "-" ? "standard input" : file;
  const Value job = parse_json(name, read_file(file));
  if (!job["tasks"].is_list() || job["tasks"].items.empty() || !job["packages"].is_list()) {
    throw Error(Exit::bad_input, concat(in_quotes(name), " is not one job of a plan's matrix"),
                "give one item of a matrix's 'include'; in a workflow, that is toJSON(matrix)");
  }
  std::map<std::string_view, TaskId> by_id;
  for (const TaskId task : map.tasks.ids()) by_id.emplace(map.tasks[task].id, task);
  const Fields row = row_of_job(job);
  WantedTasks wanted;
  for (const Value& id : job["tasks"].items) {
    const auto task = by_id.find(id.text);
    if (task == by_id.end()) {
      throw Error(Exit::bad_input, concat("the job has the task ", in_quotes(id.text), ", which this checkout lacks"),
                  "check out the commit that was planned, with the same map");
    }
    wanted[task->second] = {row};
  }
  add_needs_of_same_job(map, row, wanted);
  return wanted;
}

run::Schedule schedule_of_command(const Map& map, const RunRequest& request) {
  const std::string selector = request.selector.value_or("all");
  std::vector<TaskId> tasks = select_tasks(map, selector);
  if (tasks.empty()) throw Error(Exit::bad_input, concat(in_quotes(selector), " names only retired tasks"));
  return {{{selector}}, {{.command = {"", request.command}, .items = {0}, .tasks = std::move(tasks)}}};
}

}  // namespace

PreparedRun prepare_run(const Location& location, const RunRequest& request) {
  const Checkout checkout(location);
  if (checkout.top().empty())
    throw Error(Exit::bad_input, "this repository is bare, so nothing can run in it",
                "run in a clone with a work tree");
  PreparedRun prepared = {read_local_map(checkout), std::filesystem::canonical(checkout.top()).generic_string(),
                          checkout.files(std::nullopt)};
  const Map& map = prepared.map;
  if (!request.command.empty()) {
    prepared.schedule = schedule_of_command(map, request);
    const std::filesystem::path here = std::filesystem::current_path().lexically_relative(prepared.top);
    if (!location.directory && here != ".") prepared.schedule.steps[0].command.directory = here.generic_string();
    return prepared;
  }
  WantedTasks wanted;
  if (request.job_file) {
    wanted = tasks_of_job(map, *request.job_file);
  } else {
    const Plan plan = plan_for_run(checkout, request, prepared);
    prepared.warnings = plan.warnings;
    wanted = planned_tasks(map, plan, request);
  }
  const std::shared_ptr<const discover::Discovered> found = discovered_for(map, *prepared.tree);
  throw_failures(*prepared.tree);
  const run::ScheduleOptions options = {.installs = request.wants_installs(), .shares_calls = !request.traces};
  prepared.schedule =
      run::make_schedule(map, run::UnitProjects(map, *prepared.tree, found->survey), std::move(wanted), options);
  return prepared;
}

}  // namespace ciplan::app
