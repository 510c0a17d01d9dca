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
  if (!decision.runs() || draft.request.receipts == nullptr) return;
  // Otherwise each run would be the latest for some rows, and never for all.
  const auto has_passed = [&](RowId row) { return draft.receipt_for(task, row) != nullptr; };
  if (draft.map.tasks[task].receipts == ReceiptUse::last && !std::ranges::all_of(decision.rows, has_passed)) return;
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

// The stand-in must run for it, or have run for it, on every row.
bool is_still_replaced(const Draft& draft, TaskId task) {
  const TaskId id = *draft.tasks[task].replaced_by;
  const Decision& stand_in = draft.tasks[id];
  // A skip of work that has not passed makes the plan reduced, which speaks for both tasks.
  const auto is_unproven = [&](RowId row) { return draft.receipt_for(id, row) == nullptr; };
  if (stand_in.dropped && std::ranges::any_of(draft.all_rows(id), is_unproven)) return true;
  const bool may_be_spared = draft.request.receipts != nullptr && draft.map.tasks[task].receipts == ReceiptUse::any;
  const Digest replaced = may_be_spared ? draft.request.fingerprints->of(task) : Digest();
  return std::ranges::all_of(draft.all_rows(id), [&](RowId row) {
    if (holds(stand_in.rows, row) || holds(stand_in.deferred, row)) return true;
    return may_be_spared &&
           draft.pass_of(stand_in_fingerprint(*draft.request.fingerprints, id, row, replaced), row) != nullptr;
  });
}

}  // namespace

const Receipt* Draft::pass_of(const Digest& fingerprint, RowId row) const {
  const Receipt* pass = request.receipts->find(fingerprint);
  const Receipt* failure = matrix_failures[map.rows[row].matrix];
  return pass != nullptr && (failure == nullptr || failure->time < pass->time) ? pass : nullptr;
}

const Receipt* Draft::receipt_for(TaskId task, RowId row) const {
  const ReceiptUse use = map.tasks[task].receipts;
  if (request.receipts == nullptr || plan.mode == Mode::release || tasks[task].forced || use == ReceiptUse::never)
    return nullptr;
  const Receipt* pass = pass_of(request.fingerprints->of(task, row), row);
  if (pass == nullptr || use == ReceiptUse::any) return pass;
  const Receipt* last = request.receipts->find(last_run_mark(map.tasks[task].id));
  return last != nullptr && last->run_id == pass->run_id ? pass : nullptr;
}

void drop_passed(Draft& draft) {
  for (const Matrix& matrix : draft.map.matrices) {
    const Receipts* receipts = draft.request.receipts;
    draft.matrix_failures.add(receipts == nullptr ? nullptr : receipts->latest(matrix_failure_mark(matrix.name)));
  }
  for (const TaskId task : draft.map.tasks.ids()) drop_passed_rows(draft, task);
  for (const TaskId task : draft.map.tasks.ids()) {
    Decision& decision = draft.tasks[task];
    if (!decision.replaced_by || is_still_replaced(draft, task)) continue;
    decision.replaced_by.reset();
    decision.dropped.reset();
    decision.rows = std::move(decision.replaced_rows);
    for (const AskedTasks& asked : draft.request.skip) {
      if (std::ranges::count(asked.tasks, task) != 0) skip_task(decision, asked);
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
