// How much a plan asks of CI. All is keyed by name, so the workloads of different maps add up.
#pragma once

#include <map>
#include <string>

#include "engine/plan/plan.h"

namespace ciplan {

struct Workload {
  size_t jobs = 0;
  size_t runs = 0;                                  // A run is one task in one job.
  double minutes = 0;                               // The `cost` of those runs.
  std::map<std::string, size_t> runs_by_task = {};  // By task name; those with none are absent.
  std::map<std::string, size_t> jobs_by_matrix = {};
  size_t deferred = 0;  // The runs that a sample leaves for later.

  Workload& operator+=(const Workload& other);
  [[nodiscard]] size_t runs_of(const std::string& task_name) const;
  [[nodiscard]] size_t jobs_of(const std::string& matrix_name) const;
};

Workload workload_of(const Map& map, const Plan& plan);

// Whether any task has a `cost`. Without one, minutes only count runs.
bool has_costs(const Map& map);

}  // namespace ciplan
