#include "engine/explain/workload.h"

#include <algorithm>

namespace ciplan {
namespace {

size_t count_under(const std::map<std::string, size_t>& counts, const std::string& name) {
  const auto found = counts.find(name);
  return found == counts.end() ? 0 : found->second;
}

}  // namespace

Workload& Workload::operator+=(const Workload& other) {
  jobs += other.jobs;
  runs += other.runs;
  minutes += other.minutes;
  deferred += other.deferred;
  for (const auto& [name, count] : other.runs_by_task) runs_by_task[name] += count;
  for (const auto& [name, count] : other.jobs_by_matrix) jobs_by_matrix[name] += count;
  return *this;
}

size_t Workload::runs_of(const std::string& task_name) const { return count_under(runs_by_task, task_name); }
size_t Workload::jobs_of(const std::string& matrix_name) const { return count_under(jobs_by_matrix, matrix_name); }

Workload workload_of(const Map& map, const Plan& plan) {
  Workload workload = {plan.job_count()};
  Table<TaskId, size_t> runs(map.tasks.size());
  for (const MatrixId matrix : plan.jobs.ids()) {
    if (!plan.jobs[matrix].empty()) workload.jobs_by_matrix[map.matrices[matrix].name] = plan.jobs[matrix].size();
    for (const Job& job : plan.jobs[matrix]) {
      for (const TaskId task : job.tasks) ++runs[task];
    }
  }
  for (const size_t count : plan.deferred) workload.deferred += count;
  for (const TaskId task : map.tasks.ids()) {
    if (runs[task] == 0) continue;
    workload.runs += runs[task];
    workload.minutes += map.tasks[task].cost * static_cast<double>(runs[task]);
    workload.runs_by_task[map.tasks[task].name] += runs[task];
  }
  return workload;
}

bool has_costs(const Map& map) {
  return std::ranges::any_of(map.tasks, [](const Task& task) { return task.cost != 1; });
}

}  // namespace ciplan
