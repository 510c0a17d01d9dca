#include "engine/explain/replay.h"

#include <algorithm>
#include <array>

#include "engine/explain/path_story.h"

namespace ciplan {

size_t Replay::count(ReplayMode mode) const {
  return static_cast<size_t>(std::ranges::count(commits, mode, &ReplayedCommit::mode));
}

Replayer::Replayer(const Map& map, Settings settings) : map_(map), settings_(std::move(settings)), classifier_(map) {
  replay_.one_full_plan = workload_of(map, plan_everything(map, settings_));
}

void Replayer::start_after(Fingerprints fingerprints, int64_t time) {
  replay_.starts_at_root = false;
  fingerprints_ = std::move(fingerprints);
  push("start", time);
}

void Replayer::add(ReplayedCommit commit, ChangedPaths changed, const std::function<Fingerprints()>& fingerprints) {
  const Request request = {.scope = std::move(changed), .settings = settings_, .baseline_run = "parent"};
  const Plan plan = make_plan(map_, request);
  commit.by_diff = workload_of(map_, plan);
  commit.mode = commit.by_diff.jobs == 0 ? ReplayMode::nothing : ReplayMode::selective;
  if (plan.mode == Mode::full) commit.mode = ReplayMode::full;
  count_forcing(plan, std::get<ChangedPaths>(request.scope));

  if (!fingerprints_ || !plan.tasks.empty() || !plan.dropped.empty()) fingerprints_ = fingerprints();
  commit.by_receipts = push(commit.id, commit.time);

  replay_.everything += replay_.one_full_plan;
  replay_.by_diff += commit.by_diff;
  replay_.by_receipts += commit.by_receipts;
  replay_.commits.push_back(std::move(commit));
}

// A commit cannot have been pushed before its parent, whatever its date says.
Workload Replayer::push(const std::string& run_id, int64_t time) {
  constexpr int64_t far_future = INT64_MAX / 2;
  clock_ = std::clamp(time, clock_, far_future);
  receipts_.drop_expired({clock_}, map_.receipt_days);
  const Plan plan = make_plan(
      map_, {.scope = Everything{}, .settings = settings_, .fingerprints = &*fingerprints_, .receipts = &receipts_});
  const Receipt receipt = {run_id, {clock_}};
  for (const std::vector<Digest>& matrix : *plan.earned) {
    for (const Digest& fingerprint : matrix) receipts_.add(fingerprint, receipt);
  }
  for (const PlannedTask& task : plan.tasks) {
    if (!task.rows.empty() && map_.tasks[task.task].receipts == ReceiptUse::last)
      receipts_.add(last_run_mark(map_.tasks[task.task].id), receipt);
  }
  return workload_of(map_, plan);
}

// A root commit adds every file, which says nothing of what is often changed.
void Replayer::count_forcing(const Plan& plan, const ChangedPaths& changed) {
  if (plan.forcing_paths.empty() || (replay_.starts_at_root && replay_.commits.empty())) return;
  for (const ChangedPath& path : changed) {
    if (!std::ranges::binary_search(plan.forcing_paths, path.path)) continue;
    ForcingPath& forcing = forcing_.try_emplace(path.path, ForcingPath{path.path}).first->second;
    ++forcing.commits;
    if (plan.forcing_paths.size() == 1) ++forcing.alone;
    for (const Verdict& verdict : classifier_.classify(path)) {
      if (verdict.effect->kind != Effect::Kind::all) continue;
      forcing.cause = verdict.rule ? ForcingPath::Cause::rule : ForcingPath::Cause::unowned;
      if (verdict.kind == Verdict::Kind::own_file) forcing.cause = ForcingPath::Cause::own_file;
      forcing.place = place_of(map_, verdict);
    }
  }
}

Replay Replayer::finish() {
  for (auto& [path, forcing] : forcing_) replay_.forcing_paths.push_back(std::move(forcing));
  std::ranges::stable_sort(replay_.forcing_paths, std::greater(),
                           [](const ForcingPath& forcing) { return std::pair(forcing.commits, forcing.alone); });
  return std::move(replay_);
}

std::string_view name_of(ReplayMode mode) {
  return std::array<std::string_view, 3>{"full", "selective", "nothing"}.at(static_cast<size_t>(mode));
}

std::string_view name_of(ForcingPath::Cause cause) {
  return std::array<std::string_view, 3>{"unowned", "rule", "own_file"}.at(static_cast<size_t>(cause));
}

}  // namespace ciplan
