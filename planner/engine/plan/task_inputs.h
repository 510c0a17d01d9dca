// Whether a change to a path would select some given tasks. This is for asking of many paths, without a plan for each.
#pragma once

#include <vector>

#include "engine/plan/classify.h"

namespace ciplan {

class TaskInputs {
 public:
  // The map must outlive this.
  TaskInputs(const Map& map, const std::vector<TaskId>& tasks);

  // Whether one of a path's verdicts selects one of the tasks, or something that they need.
  [[nodiscard]] bool are_selected_by(const std::vector<Verdict>& verdicts) const;

 private:
  const Map& map_;
  bool has_tasks_;
  std::vector<bool> needed_;  // By node of `Map::needs`.
  std::vector<bool> inputs_;  // By node of `Map::inputs`.
};

}  // namespace ciplan
