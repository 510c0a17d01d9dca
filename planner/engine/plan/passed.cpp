// Drops what receipts show to have passed, and lists the receipts that this plan can earn.
#include <algorithm>

#include "engine/plan/draft.h"
#include "support/text.h"

namespace ciplan {
namespace {

// With `lite: {unless: [full]}`, a receipt for `full` says nothing of the inputs that only `lite` has.
// So a run of `full` in place of `lite` earns a second receipt, which covers both.
Digest stand_in_fingerprint(const Fingerprints& fingerprints, TaskId stand_in, RowId row, const Digest& replaced) {
  return Sha256().text("in place of").bytes(fingerprints.of(stand_in, row)).bytes(replaced).digest();
}

void drop_passed_rows(Draft& draft, TaskId task) {
  Decision& decision = draft.tasks[task];
  if (!decision.runs()) return;
  std::erase_if(decision.rows, [&](RowId row) {
    const Receipt* receipt = draft.receipt_for(task, row);
    if (receipt != nullptr && std::ranges::count(decision.passed_in, receipt->run_id) == 0)
      decision.passed_in.push_back(receipt->run_id);
    return receipt != nullptr;
  });
  if (decision.runs()) return;
  decision.instead = Action::passed;
  decision.reason.kind = Reason::Kind::receipts;
  decision.reason.text = concat("it passed on the same inputs in ", decision.passed_in.size() == 1 ? "run " : "runs ",
                                join_some(decision.passed_in, 3));
}

bool is_still_replaced(const Draft& draft, TaskId task) {
  const TaskId stand_in = *draft.tasks[task].replaced_by;
  if (draft.tasks[stand_in].passed_in.empty()) return true;
  const Fingerprints& fingerprints = *draft.request.fingerprints;
  const Digest replaced = fingerprints.of(task);
  return std::ranges::all_of(draft.all_rows(stand_in), [&](RowId row) {
    return holds(draft.tasks[stand_in].rows, row) || holds(draft.tasks[stand_in].deferred, row) ||
           draft.request.receipts->find(stand_in_fingerprint(fingerprints, stand_in, row, replaced)) != nullptr;
  });
}

}  // namespace

void drop_passed(Draft& draft) {
  if (draft.request.receipts == nullptr) return;
  for (const TaskId task : draft.map.tasks.ids()) drop_passed_rows(draft, task);
  for (const TaskId task : draft.map.tasks.ids()) {
    Decision& decision = draft.tasks[task];
    if (!decision.replaced_by || is_still_replaced(draft, task)) continue;
    decision.replaced_by.reset();
    decision.dropped.reset();
    decision.rows = std::move(decision.replaced_rows);
    for (const Demand& demand : draft.request.skip) {
      if (std::ranges::count(demand.tasks, task) != 0) skip_task(decision, demand);
    }
    drop_passed_rows(draft, task);
  }
}

void list_earned_receipts(Draft& draft) {
  if (draft.request.fingerprints == nullptr) return;
  const Map& map = draft.map;
  const Fingerprints& fingerprints = *draft.request.fingerprints;
  auto& earned = draft.plan.earned.emplace(map.matrices.size());
  for (const TaskId task : map.task_order) {
    const Decision& decision = draft.tasks[task];
    for (const RowId row : decision.rows) earned[map.rows[row].matrix].push_back(fingerprints.of(task, row));
    if (!decision.replaced_by) continue;
    const Digest replaced = fingerprints.of(task);
    for (const RowId row : draft.tasks[*decision.replaced_by].rows) {
      earned[map.rows[row].matrix].push_back(stand_in_fingerprint(fingerprints, *decision.replaced_by, row, replaced));
    }
  }
}

}  // namespace ciplan
