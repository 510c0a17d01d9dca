// How much a plan asks of CI.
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

  Workload& operator+=(const Workload& other);
  [[nodiscard]] size_t runs_of(const std::string& task_name) const;
};

Workload workload_of(const Map& map, const Plan& plan);

}  // namespace ciplan
