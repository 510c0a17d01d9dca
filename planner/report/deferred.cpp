#include "report/deferred.h"

#include "report/figures.h"
#include "support/text.h"

namespace ciplan {

std::string deferred_sentence(size_t task_runs, std::string_view detail) {
  if (task_runs == 0) return {};
  return concat("Deferred to the merge queue, or else to the push after the merge: ", amount(task_runs, "task run"),
                detail, '.');
}

std::string deferred_sentence(const Map& map, const Plan& plan) {
  size_t total = 0;
  std::vector<std::string> matrices;
  for (const MatrixId id : map.matrices.ids()) {
    total += plan.deferred[id];
    if (plan.deferred[id] != 0) matrices.push_back(concat(map.matrices[id].name, ' ', with_commas(plan.deferred[id])));
  }
  return deferred_sentence(total, concat(" (", join_some(matrices, 12), ')'));
}

}  // namespace ciplan
