// Why a plan is as it is. Everything is read from the reasons that the plan recorded, or from planning
// again, so an explanation cannot disagree with a plan.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/explain/path_story.h"
#include "engine/plan/plan.h"

namespace ciplan {

struct TaskExplanation {
  TaskId task;
  std::optional<Action> action;  // Absent if it is left out.
  std::optional<Reason> reason;  // Absent if nothing selects or needs it.
  Steps chain = {};              // From the changed file to the task, if it runs.
  Steps near_misses = {};        // These two are for a task that is not selected: see why_not.h.
  Steps triggers = {};
  std::vector<std::string> jobs = {};
  Steps rows = {};  // Why each row runs or is deferred. Empty if no sample concerns it.
};

// Changed paths that the map classifies alike, and what they would do by themselves.
struct PathExplanation {
  ChangedPaths paths;
  Steps steps = {};  // For the first path.
  bool runs_everything = false;
  Steps advice = {};
  std::vector<TaskId> tasks = {};
  size_t jobs = 0;
};

class Explainer {
 public:
  // The plan was made from the request. All three must outlive this. `most` bounds the lists in a step.
  Explainer(const Map& map, const Request& request, const Plan& plan, size_t most);
  Explainer(const Explainer&) = delete;
  Explainer& operator=(const Explainer&) = delete;

  TaskExplanation explain(TaskId task);

  // The paths of the change in groups, from those that run everything to those that run nothing. Only `paths` and
  // `runs_everything` are set, since the rest takes a plan for each.
  std::vector<PathExplanation> group_paths();
  void complete(PathExplanation& group);

  // How to avoid a full plan that a path forced.
  Steps advice();

 private:
  [[nodiscard]] const ChangedPath& changed_path(const std::string& path) const;
  Steps path_steps(const Reason& reason, const ChainLink* first);
  Steps chain_steps(const Reason& reason);
  void add_link(ChainId id, Steps& steps) const;
  Steps advice_for(const ChangedPath& changed);

  const Map& map_;
  const Request& request_;
  const Plan& plan_;
  size_t most_;
  ChangedPaths changed_;  // Sorted.
  std::vector<const ChangedPath*> links_;
  Classifier classifier_;
  Table<TaskId, const PlannedTask*> planned_;
  Table<TaskId, const Reason*> dropped_;
  Table<TaskId, std::vector<const Job*>> jobs_;
};

struct ExplainedPlan {
  const Map& map;
  const Request& request;
  const Plan& plan;
  std::string subject;        // What the change is.
  std::vector<TaskId> tasks;  // Those asked about. With none, the changed paths are explained.
};

}  // namespace ciplan
