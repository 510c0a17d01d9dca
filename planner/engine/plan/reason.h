// Why a task is in a plan, or was taken out of it. A reason is made where the decision is.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "map/model.h"

namespace ciplan {

// One step of a chain from a changed unit to a task. Chains share their beginnings.
struct ChainLink {
  UnitId unit;
  std::optional<TaskId> task;
  std::optional<Id<ChainLink>> previous;
  Id<ChainLink> first;
  uint32_t length;
};

using ChainId = Id<ChainLink>;
using Chains = Table<ChainId, ChainLink>;

struct Reason {
  enum class Kind : uint8_t {
    changed,
    dependency,
    rule,
    unowned,
    needs,
    full,
    release,
    forced,
    needed,
    with,
    baseline,
    receipts,
    published,
    // Only for tasks that were taken out:
    setting,
    unless,
    skipped,
    event,
    condition,
  };

  Kind kind = Kind::full;
  std::string text = {};
  std::string path = {};     // The changed file, if one is the cause.
  std::string through = {};  // If that is a symlink: the changed file that it leads to.
  Place rule = {};           // In the map: the rule that classified the path, or `unowned`.
  std::optional<ChainId> chain = {};
};

// Each reason repeats its path, so a long one that reaches many tasks could fill the memory.
class ReasonBudget {
 public:
  // Throws an Error (bad input) past the limit.
  void spend(const Reason& reason, size_t copies = 1);

 private:
  size_t bytes_ = 0;
};

std::string_view name_of(Reason::Kind kind);

ChainId extend_chain(Chains& chains, std::optional<ChainId> previous, UnitId unit, std::optional<TaskId> task = {});

// Units and tasks, from the cause on. Of more than `most`, the middle is left out and "..." put there.
std::vector<std::string> chain_names(const Map& map, const Chains& chains, ChainId last, size_t most = SIZE_MAX);

}  // namespace ciplan
