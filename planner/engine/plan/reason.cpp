#include "engine/plan/reason.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace ciplan {

void ReasonBudget::spend(const Reason& reason, size_t copies) {
  constexpr size_t limit = size_t{160} << 20U;
  bytes_ += copies * (reason.text.size() + reason.path.size() + reason.through.size());
  if (bytes_ <= limit) return;
  throw Error(
      Exit::bad_input,
      concat("the plan's reasons pass the limit of ", limit >> 20U, " MiB, by repeating ", in_quotes(reason.path)),
      "use fewer tasks or a shorter path, or plan with --all");
}

std::string_view name_of(Reason::Kind kind) {
  constexpr std::array<std::string_view, 18> names = {
      "changed", "dependency", "rule",     "unowned",   "needs",   "full",   "release", "forced", "needed",
      "with",    "baseline",   "receipts", "published", "setting", "unless", "skipped", "event",  "condition"};
  return names.at(static_cast<size_t>(kind));
}

ChainId extend_chain(Chains& chains, std::optional<ChainId> previous, UnitId unit, std::optional<TaskId> task) {
  if (!previous) return chains.add({unit, task, previous, {chains.size()}, 1});
  const ChainLink before = chains[*previous];
  if (!task && before.unit == unit) return *previous;
  return chains.add({unit, task, previous, before.first, before.length + 1});
}

std::vector<std::string> chain_names(const Map& map, const Chains& chains, ChainId last, size_t most) {
  const auto name = [&](ChainId id) {
    return chains[id].task ? map.tasks[*chains[id].task].id : map.units[chains[id].unit].name;
  };
  const bool cut = chains[last].length > most;
  std::vector<std::string> names;
  for (std::optional<ChainId> link = last; link && (!cut || names.size() + 2 < most); link = chains[*link].previous) {
    names.push_back(name(*link));
  }
  if (cut) names.insert(names.end(), {"...", name(chains[last].first)});
  std::ranges::reverse(names);
  return names;
}

}  // namespace ciplan
