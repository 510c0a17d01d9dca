#include "engine/plan/artifact_runs.h"

namespace ciplan {
namespace {

void agree_on_run(std::optional<std::string_view>& run, std::optional<std::string_view> other) {
  if (other) run = !run || run == other ? *other : "";
}

}  // namespace

bool is_made_together(const Map& map, RowId row, RowId other) {
  return !map.rows[row].needs || row == other || map.matrix_of(row).written_name != map.matrix_of(other).written_name;
}

std::optional<ArtifactSource> ArtifactRuns::source_of(TaskId task, const Rows& rows) {
  if (draft_.request.receipts == nullptr) return std::nullopt;
  CommonRun run;
  for (const RowId row : rows) {
    agree_on_run(run, run_of_row(task, row));
    for (const uint32_t partner : map_.with.forward.targets(task.index)) {
      const std::vector<CommonRun>& of_partners =
          runs_with_partners(map_.rows[row].needs ? std::optional(row) : std::nullopt);
      agree_on_run(run, of_partners[components_->of_node[partner]]);
    }
  }
  if (run.value_or("").empty()) return std::nullopt;
  ArtifactSource source = {task, Action::reuse, std::string(*run)};
  const std::map<std::string, KnownRun>& runs = draft_.request.receipts->runs;
  if (const auto known = runs.find(source.run_id); known != runs.end()) source.commit = known->second.commit;
  return source;
}

std::string_view ArtifactRuns::run_of_row(TaskId task, RowId row) const {
  const Receipt* receipt = holds(draft_.tasks[task].rows, row) ? nullptr : draft_.artifact_for(task, row);
  return receipt == nullptr ? std::string_view() : receipt->run_id;
}

// Components come in dependency order, so each finds those that it leads to done.
const std::vector<ArtifactRuns::CommonRun>& ArtifactRuns::runs_with_partners(std::optional<RowId> row) {
  if (const auto known = known_.find(row); known != known_.end()) return known->second;
  if (!components_) components_ = find_components(map_.with.forward);
  std::vector<CommonRun> runs(map_.with.forward.size());
  for (const uint32_t node : components_->order) {
    const uint32_t component = components_->of_node[node];
    for (const uint32_t target : map_.with.forward.targets(node))
      agree_on_run(runs[component], runs[components_->of_node[target]]);
    if (!map_.with.is_task(node) || map_.with.backward.targets(node).empty()) continue;
    for (const RowId other : row ? map_.tasks[TaskId{node}].rows : draft_.all_rows({node})) {
      if (!row || other == row) {
        agree_on_run(runs[component], run_of_row({node}, other));
      } else if (is_made_together(map_, *row, other)) {
        // A partner in another matrix is made on all its rows, and may take along all the rows of its own partners.
        agree_on_run(runs[component], runs_with_partners(std::nullopt)[component]);
      }
    }
  }
  return known_[row] = std::move(runs);
}

}  // namespace ciplan
