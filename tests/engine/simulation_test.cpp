// Pushes, rebases and reverts, with runs that fail, are cancelled or skip jobs, through the real plan,
// gate and receipts file. "The same inputs" is judged by diffs, never by fingerprints.
#include <doctest/doctest.h>

#include "app/steps/planning.h"
#include "engine/plan/selection.h"
#include "github/gate.h"
#include "helpers/maps.h"
#include "helpers/random_repository.h"
#include "report/json/plan_json.h"
#include "report/json/receipts_json.h"

namespace ciplan::testing {
namespace {

class Simulation {
 public:
  Simulation(uint32_t seed, std::map<std::string, size_t>& seen)
      : random_(seed), map_(map_of(random_.map_text(seed % 2 == 1))), seen_(seen) {
    random_.edit(main_.emplace_back(), 20);
    branch_base_ = main_.back();
  }

  void step() {
    const size_t choice = random_.below(8);
    if (choice < 3) {
      MemoryFiles next = main_.back();
      if (choice == 0) next = main_[random_.below(main_.size())];  // A revert.
      if (choice == 1) next = with_branch_edits(std::move(next));  // A merge.
      if (choice == 2) random_.edit(next, 1);
      main_.push_back(std::move(next));
      run(history_.tree(main_.back()), std::nullopt, main_receipts_);
      return;
    }
    if (choice == 3) branch_base_ = main_.back();                                           // A rebase.
    if (choice == 4 && !branch_edits_.empty()) branch_edits_.erase(branch_edits_.begin());  // A dropped commit.
    if (choice == 5 || choice == 6) random_.edit(branch_edits_, 1);
    run(history_.tree(with_branch_edits(branch_base_)), history_.tree(branch_base_), branch_receipts_);
  }

 private:
  struct Pass {
    ObjectId tree;
    std::string run;
  };

  [[nodiscard]] MemoryFiles with_branch_edits(MemoryFiles tracked) const {
    for (const auto& [path, file] : branch_edits_) put_file(tracked, path, file);
    return tracked;
  }

  void run(const ObjectId& tree, const std::optional<ObjectId>& base, std::string& own_receipts) {
    const std::string id = std::to_string(++runs_);
    const int64_t now = runs_ * 3600 * 8;
    Receipts known = parse_receipts("main", main_receipts_);
    known.add_all(parse_receipts("own", own_receipts));
    known.drop_expired(now, map_.receipt_days);
    const Fingerprints fingerprints = app::fingerprints_of(history_.repository(), map_, tree, {});
    Request request{.scope = Everything{}, .fingerprints = &fingerprints, .receipts = &known};
    if (base) request.scope = change_between(history_.repository(), map_, *base, tree);
    const Plan plan = make_plan(map_, request);
    check_reuse(plan, tree);

    github::Needs needs;
    for (const MatrixId matrix : map_.matrices.ids()) {
      std::string result = random_.one_in(4) ? Names{"failure", "cancelled", "skipped"}[random_.below(3)] : "success";
      if (plan.jobs[matrix].empty()) result = "skipped";
      needs[map_.matrices[matrix].name] = {result};
      for (const Job& job : plan.jobs[matrix]) {
        for (const TaskId task : job.tasks) {
          if (result == "success") passes_[{task, job.row}].push_back({tree, id});
        }
      }
    }
    const github::GatePlan gate_plan = github::parse_gate_plan("plan", plan_json(map_, plan));
    Receipts kept = parse_receipts("own", own_receipts);
    github::settle_receipts(kept, gate_plan, needs, id, now);
    if (!random_.one_in(8)) own_receipts = receipts_json(kept);  // Or else the gate itself was cancelled.
    const bool passes = github::find_gate_faults(gate_plan, needs, {}).empty();
    ++seen_[passes ? "gate passed" : "gate failed"];
    if (passes) check_all_passed(tree, base, plan);
  }

  const Selection& selected_between(const ObjectId& from, const ObjectId& to) {
    const auto [entry, fresh] = selections_.try_emplace({from, to});
    if (fresh) entry->second = select_by_change(map_, change_between(history_.repository(), map_, from, to));
    return entry->second;
  }

  template <class Test>
  bool has_passed(TaskId task, RowId row, const ObjectId& tree, const Test& also) {
    const std::vector<Pass>& passes = passes_[{task, row}];
    return std::any_of(passes.rbegin(), passes.rend(), [&](const Pass& pass) {
      return also(pass) && !holds(selected_between(pass.tree, tree).tasks[task].rows, row);
    });
  }

  // With `unless`, another task may pass in its place, on a commit where its own inputs were the same.
  bool was_stood_in_for(TaskId task, const ObjectId& tree) {
    return std::ranges::any_of(map_.unless.forward.targets(task.index), [&](uint32_t other) {
      return std::ranges::all_of(map_.tasks[TaskId{other}].rows, [&](RowId row) {
        return has_passed({other}, row, tree,
                          [&](const Pass& pass) { return selected_between(pass.tree, tree).tasks[task].rows.empty(); });
      });
    });
  }

  void check_all_passed(const ObjectId& tree, const std::optional<ObjectId>& base, const Plan& plan) {
    for (const TaskId task : map_.tasks.ids()) {
      const auto dropped = std::ranges::find(plan.dropped, task, &DroppedTask::task);
      if (base && dropped != plan.dropped.end() && dropped->reason.kind == Reason::Kind::condition) continue;
      for (const RowId row : base ? selected_between(*base, tree).tasks[task].rows : map_.tasks[task].rows) {
        if (has_passed(task, row, tree, [](const Pass& /*any*/) { return true; })) continue;
        REQUIRE_MESSAGE(was_stood_in_for(task, tree), map_.tasks[task].id, " never passed, in run ", runs_);
        ++seen_["stood in for"];
      }
    }
  }

  void check_reuse(const Plan& plan, const ObjectId& tree) {
    for (const PlannedTask& task : plan.tasks) {
      ++seen_[std::string(name_of(task.action))];
      if (task.action != Action::reuse) continue;
      for (const RowId row : map_.tasks[task.task].rows) {
        REQUIRE_MESSAGE(has_passed(task.task, row, tree, [&](const Pass& pass) { return pass.run == task.run_id; }),
                        map_.tasks[task.task].id, " was built from other inputs, in run ", runs_);
      }
    }
  }

  RandomRepository random_;
  Map map_;
  std::map<std::string, size_t>& seen_;
  MemoryHistory history_;
  std::vector<MemoryFiles> main_;
  MemoryFiles branch_base_;
  MemoryFiles branch_edits_;
  std::string main_receipts_ = receipts_json({});
  std::string branch_receipts_ = receipts_json({});
  int64_t runs_ = 0;
  std::map<std::pair<TaskId, RowId>, std::vector<Pass>> passes_;
  std::map<std::pair<ObjectId, ObjectId>, Selection> selections_;
};

}  // namespace

TEST_CASE("the gate passes only what has passed on the same inputs, and no artifact comes from others") {
  std::map<std::string, size_t> seen;
  for (uint32_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    Simulation simulation(seed, seen);
    for (int step = 0; step < 30; ++step) simulation.step();
  }
  for (const char* kind : {"gate passed", "gate failed", "run", "passed", "reuse", "stood in for"})
    CHECK_MESSAGE(seen[kind] > 50, std::string(kind));
}

}  // namespace ciplan::testing
