// Each commit is planned twice. By diff, it is a pull request against its parent. With receipts, it is a push: the plan
// is of everything, less what has passed, and each of its jobs is then taken to pass and leaves receipts for the next
// commit.
#include "engine/explain/replay.h"

#include <algorithm>
#include <array>
#include <set>

#include "engine/explain/path_story.h"

namespace ciplan {
namespace {

// What a commit would cost with no planner. A nightly matrix is no part of that.
Workload workload_of_everything(const Map& map, const Settings& settings) {
  Plan plan = plan_everything(map, settings, Event::push);
  Plan proposed = plan_everything(map, settings, Event::pull_request);
  for (const MatrixId matrix : map.matrices.ids()) {
    if (plan.jobs[matrix].empty()) plan.jobs[matrix] = std::move(proposed.jobs[matrix]);
  }
  return workload_of(map, plan);
}

void add_new_names(std::vector<std::string>& names, const std::vector<std::string>& more) {
  std::set<std::string> known(names.begin(), names.end());
  for (const std::string& name : more) {
    if (known.insert(name).second) names.push_back(name);
  }
}

}  // namespace

size_t Replay::count(ReplayMode mode) const {
  return static_cast<size_t>(std::ranges::count(commits, mode, &ReplayedCommit::mode));
}

size_t Replay::days() const {
  constexpr int64_t day = 86400;
  const auto [first, last] = std::ranges::minmax_element(commits, {}, &ReplayedCommit::time);
  return static_cast<size_t>((last->time / day) - (first->time / day) + 1);
}

Plan plan_as_pull_request(const Map& map, const ChangedPaths& changed, const Settings& settings) {
  return make_plan(map,
                   {.scope = changed, .settings = settings, .baseline_run = "parent", .event = Event::pull_request});
}

void Replayer::use_map(const std::shared_ptr<const Map>& map) {
  if (map == map_) return;
  fingerprints_.reset();
  classifier_.emplace(*map);
  proposer_.emplace(*map, ci_folder_);
  map_ = map;
  everything_ = workload_of_everything(*map, settings_);
  if (map->samples_on(Event::push))
    replay_.scheduled = workload_of(*map, plan_everything(*map, settings_, Event::schedule));
  replay_.has_costs = replay_.has_costs || has_costs(*map);
  add_new_names(replay_.task_names, map->task_names);
  std::vector<std::string> matrices;
  matrices.reserve(map->matrices.size());
  for (const Matrix& matrix : map->matrices) matrices.push_back(matrix.name);
  add_new_names(replay_.matrix_names, matrices);
}

void Replayer::start_after(const std::shared_ptr<const Map>& map, Fingerprints fingerprints, int64_t time) {
  use_map(map);
  replay_.starts_at_root = false;
  fingerprints_ = std::move(fingerprints);
  push("start", time, nullptr);
}

Plan Replayer::add(ReplayedCommit commit, const std::shared_ptr<const Map>& map, const ChangedPaths& changed,
                   const std::function<Fingerprints()>& fingerprints) {
  use_map(map);
  Plan plan = plan_as_pull_request(*map_, changed, settings_);
  commit.everything = everything_;
  commit.by_diff = workload_of(*map_, plan);
  commit.mode = commit.by_diff.jobs == 0 ? ReplayMode::nothing : ReplayMode::selective;
  if (plan.mode == Mode::full) commit.mode = ReplayMode::full;
  // A root commit adds every file, which says nothing of what is often changed.
  if (!replay_.starts_at_root || !replay_.commits.empty()) {
    count_forcing(plan, changed);
    replay_.costs += costs_of(*map_, plan, changed, *classifier_, *proposer_);
  }

  // What a condition or the event dropped has changed all the same.
  if (!fingerprints_ || !plan.tasks.empty() || !plan.dropped.empty()) fingerprints_ = fingerprints();
  commit.by_receipts = push(commit.id, commit.time, &changed);

  replay_.everything += commit.everything;
  replay_.by_diff += commit.by_diff;
  replay_.by_receipts += commit.by_receipts;
  replay_.commits.push_back(std::move(commit));
  return plan;
}

// A commit cannot have been pushed before its parent, whatever its date says.
Workload Replayer::push(const std::string& run_id, int64_t time, const ChangedPaths* changed) {
  constexpr int64_t far_future = INT64_MAX / 2;
  const Map& map = *map_;
  clock_ = std::clamp(time, clock_, far_future);
  receipts_.drop_expired({clock_}, map.receipt_days);
  Request request = {.scope = Everything{},
                     .settings = settings_,
                     .fingerprints = &*fingerprints_,
                     .receipts = &receipts_,
                     .event = Event::push};
  if (changed != nullptr && map.samples_on(Event::push)) request.since_last_run = *changed;
  const Plan plan = make_plan(map, request);
  const Receipt receipt = {run_id, {clock_}};
  for (const std::vector<Job>& matrix : plan.jobs) {
    for (const Job& job : matrix) {
      for (const Digest& fingerprint : job.earns) receipts_.add(fingerprint, receipt);
    }
  }
  LastRuns last;
  for (const TaskId task : plan.standing) last.tasks.insert(receipts_.last.tasks.extract(map.tasks[task].id));
  for (const std::vector<TaskId>& matrix : plan.last_tasks) {
    for (const TaskId task : matrix) last.tasks[map.tasks[task].id] = receipt;
  }
  receipts_.last = std::move(last);
  return workload_of(map, plan);
}

void Replayer::count_forcing(const Plan& plan, const ChangedPaths& changed) {
  for (const ChangedPath& path : changed) {
    if (!std::ranges::binary_search(plan.forcing_paths, path.path)) continue;
    ForcingPath& forcing = forcing_.try_emplace(path.path, ForcingPath{path.path}).first->second;
    ++forcing.commits;
    if (plan.forcing_paths.size() == 1) ++forcing.alone;
    for (const Verdict& verdict : classifier_->classify(path)) {
      if (verdict.effect->kind != Effect::Kind::all) continue;
      forcing.cause = verdict.rule ? ForcingPath::Cause::rule : ForcingPath::Cause::unowned;
      if (verdict.kind == Verdict::Kind::own_file) forcing.cause = ForcingPath::Cause::own_file;
      if (verdict.kind == Verdict::Kind::consequence) forcing.cause = ForcingPath::Cause::discovery;
      forcing.place = place_of(*map_, verdict);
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
  return std::array<std::string_view, 4>{"unowned", "rule", "own_file", "discovery"}.at(static_cast<size_t>(cause));
}

}  // namespace ciplan
