#include "report/replay.h"

#include <algorithm>

#include "report/figures.h"
#include "support/text.h"

namespace ciplan {

std::vector<ReplayMeasure> replay_measures(const Map& map, const Replay& replay) {
  std::vector<ReplayMeasure> measures;
  const auto add = [&](const std::string& name, const auto& read) {
    const auto of = [&](const Workload& workload) { return static_cast<double>(std::invoke(read, workload)); };
    measures.push_back({name, {of(replay.everything), of(replay.by_diff), of(replay.by_receipts)}});
  };
  add("jobs", &Workload::jobs);
  add("minutes", &Workload::minutes);
  add("task runs", &Workload::runs);
  for (const std::string& name : map.task_names) {
    add(name, [&](const Workload& workload) { return workload.runs_of(name); });
    if (measures.back().values == std::array<double, 3>()) measures.pop_back();
  }
  return measures;
}

std::string replay_span(const Replay& replay) {
  const auto [first, last] = std::ranges::minmax_element(replay.commits, {}, &ReplayedCommit::time);
  const std::string from = calendar_date(first->time);
  const std::string to = calendar_date(last->time);
  return concat(amount(replay.commits.size(), "commit"), ", ", from, from == to ? "" : " to " + to);
}

std::string forcing_cause(const ForcingPath& forcing) {
  if (forcing.cause == ForcingPath::Cause::rule) return concat("rule, line ", forcing.place.line);
  return forcing.cause == ForcingPath::Cause::unowned ? "no owner" : "map or rows";
}

std::vector<std::string> replay_assumptions(const Map& map, const Replay& replay) {
  std::vector<std::string> notes = {"By diff: each commit against its first parent, whose artifacts can be reused.",
                                    concat("With receipts: everything, less what passed on the commits of the last ",
                                           amount(map.receipt_days, "day"), '.')};
  if (replay.starts_at_root) notes.emplace_back("The first commit has no parent, so all its files count as new.");
  if (std::ranges::all_of(map.tasks, [](const Task& task) { return task.cost == 1; }))
    notes.emplace_back("Every run counts as one minute: give the tasks a 'cost' for real figures.");
  return notes;
}

}  // namespace ciplan
