#include "engine/explain/workload.h"

namespace ciplan {

Workload& Workload::operator+=(const Workload& other) {
  jobs += other.jobs;
  runs += other.runs;
  minutes += other.minutes;
  for (const auto& [name, count] : other.runs_by_task) runs_by_task[name] += count;
  return *this;
}

size_t Workload::runs_of(const std::string& task_name) const {
  const auto found = runs_by_task.find(task_name);
  return found == runs_by_task.end() ? 0 : found->second;
}

Workload workload_of(const Map& map, const Plan& plan) {
  Table<TaskId, size_t> runs(map.tasks.size());
  for (const std::vector<Job>& matrix : plan.jobs) {
    for (const Job& job : matrix) {
      for (const TaskId task : job.tasks) ++runs[task];
    }
  }
  Workload workload = {plan.job_count()};
  for (const TaskId task : map.tasks.ids()) {
    if (runs[task] == 0) continue;
    workload.runs += runs[task];
    workload.minutes += map.tasks[task].cost * static_cast<double>(runs[task]);
    workload.runs_by_task[map.tasks[task].name] += runs[task];
  }
  return workload;
}

}  // namespace ciplan
