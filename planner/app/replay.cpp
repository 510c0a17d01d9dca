#include "app/replay.h"

#include <algorithm>
#include <deque>
#include <future>
#include <utility>

#include "app/steps/discovery.h"
#include "app/steps/fingerprints.h"
#include "app/steps/planning.h"
#include "app/steps/sources.h"
#include "engine/plan/rediscovery.h"
#include "git/history/diff.h"
#include "git/history/first_parents.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

constexpr std::string_view ci_folder = ".github";

// As in git, a side that is left out is HEAD.
git::FirstParents commits_in_range(const Checkout& checkout, const std::string& range, const Warn& warn) {
  if (range.find("...") != std::string::npos)
    throw Error(Exit::bad_input, concat(in_quotes(range), " is not one line of history"), "write A..B, with two dots");
  const size_t dots = range.find("..");
  const auto side = [&](const std::string& name) {
    const bool is_head = name == "HEAD" || (name.empty() && dots != std::string::npos);
    return (is_head ? checkout.head() : checkout.commit(name, "the revision")).id;
  };
  const std::optional<ObjectId> excluded =
      dots == std::string::npos ? std::nullopt : std::optional(side(range.substr(0, dots)));
  git::FirstParents found =
      git::first_parents(checkout.repository(), excluded, side(excluded ? range.substr(dots + 2) : range));
  if (found.cut_off) {
    Problem shallow = {concat("this clone is shallow, so ", found.before->id.hex().substr(0, 7),
                              " and the commits before it cannot be replayed"),
                       "fetch more history: git fetch --unshallow"};
    if (found.commits.empty()) throw Error(Exit::environment, {std::move(shallow)});
    warn(shallow);
  }
  if (found.commits.empty()) {
    throw Error(Exit::bad_input, concat("the range ", in_quotes(range), " holds no commit"),
                "put the older revision first, as in HEAD~100..HEAD");
  }
  return found;
}

// Old commits are bound to have files that today's map has never heard of.
std::shared_ptr<const Map> without_refusals(Map map) {
  if (map.unowned.kind == Effect::Kind::error) map.unowned.kind = Effect::Kind::all;
  return std::make_shared<const Map>(std::move(map));
}

// One map's way through the commits.
class MapReplay {
 public:
  MapReplay(const Checkout& checkout, Map map, const Settings& settings, const git::FirstParents& range)
      : checkout_(checkout),
        settings_(settings),
        range_(range),
        replayer_(settings, ci_folder),
        today_(without_refusals(std::move(map))) {
    if (!range.before) return;
    map_ = map_for(*range.before).map;
    replayer_.start_after(map_, fingerprints(*range.before), range.before->time);
  }

  // Commits are replayed in their order.
  Plan replay_commit(size_t index) {
    const git::Commit& commit = range_.commits[index];
    const CommitMap found = next_map(index);
    const std::shared_ptr<const Map> of_parent = std::exchange(map_, found.map);
    if (found.fault && unmapped_++ == 0) first_fault_ = concat(commit.id.hex().substr(0, 7), ": ", *found.fault);
    ChangedPaths& changed =
        changes_.emplace_back(find_paths(index, !found.fault, of_parent == today_ ? nullptr : of_parent.get()));
    if (found.fault) select_everything_for(*found.fault, changed);
    kept_tasks_ += map_->tasks.size();
    kept_maps_.push_back(kept_tasks_ <= most_kept_tasks ? found.small : nullptr);
    return replayer_.add({commit.id.hex(), commit.time, commit.subject}, map_, changed,
                         [&] { return found.fingerprints ? *found.fingerprints : fingerprints(commit); });
  }

  // That of the commit last replayed.
  [[nodiscard]] const Map& map() const { return *map_; }

  Replay finish(const Warn& warn) {
    if (with_unreadable_links_ != 0) {
      warn({concat("this partial clone lacks the text of symlinks in ", counted(with_unreadable_links_, "commit"),
                   ", where they count as changed"),
            "clone without a filter for exact figures"});
    }
    if (unmapped_ != 0) {
      warn({concat(today_->file_name, " does not load for ", counted(unmapped_, "commit"),
                   ", counted as full with today's packages; the first is ", first_fault_),
            "start the range after them for exact figures"});
    }
    return replayer_.finish();
  }

  std::vector<Saving> measure_savings(const Replay& replay, const ReplayProgress& progress) {
    SavingsMeter meter(replay, *today_, settings_);
    for (size_t index = 0; meter.has_edits() && index < changes_.size(); ++index) {
      meter.add(changes_[index],
                [&] { return kept_maps_[index] ? kept_maps_[index] : map_for(range_.commits[index]).map; });
      progress.measuring(index + 1, changes_.size());
    }
    return meter.finish();
  }

 private:
  struct CommitMap {
    std::shared_ptr<const Map> map;
    std::shared_ptr<const Map> small = map;  // Enough to plan with.
    std::optional<std::string> fault = {};   // Why it is today's, and not the commit's own.
    std::optional<Fingerprints> fingerprints = {};
  };

  // Past this, the maps of further commits are loaded again to measure savings.
  static constexpr size_t most_kept_tasks = 500'000;

  [[nodiscard]] CommitMap map_in(const Tree& tree) const {
    try {
      Map map = map_at(*today_, tree);
      if (map.tasks.empty()) return {today_, today_, "it has no package"};
      std::shared_ptr<const Map> small = without_refusals(without_survey(map));
      return {without_refusals(std::move(map)), std::move(small)};
    } catch (const Error& error) {
      if (error.exit() != Exit::bad_input) throw;
      return {today_, today_, error.problems()[0].message};
    }
  }

  [[nodiscard]] CommitMap map_for(const git::Commit& commit) const {
    return today_->discovered ? map_in(*checkout_.files(commit)) : CommitMap{today_};
  }

  // The next few commits are discovered and hashed meanwhile, on the other cores.
  CommitMap next_map(size_t index) {
    if (!today_->discovered) return {today_};
    while (coming_.size() + 2 < Trees::most_kept && index + coming_.size() < range_.commits.size()) {
      const git::Commit& commit = range_.commits[index + coming_.size()];
      coming_.push_back(std::async(std::launch::async | std::launch::deferred, [this, &commit,
                                                                                tree = checkout_.files(commit)] {
        CommitMap found = map_in(*tree);
        found.fingerprints = fingerprints_of(checkout_.repository(), *found.map, commit.tree, settings_, tree->files());
        return found;
      }));
    }
    std::future<CommitMap> next = std::move(coming_.front());
    coming_.pop_front();
    return next.get();
  }

  [[nodiscard]] Fingerprints fingerprints(const git::Commit& commit) const {
    return fingerprints_of(checkout_, *map_, commit.tree, settings_);
  }

  ChangedPaths find_paths(size_t index, bool has_own_map, const Map* of_parent) {
    const git::Commit& commit = range_.commits[index];
    const std::optional<git::Commit> parent = index == 0 ? range_.before : range_.commits[index - 1];
    // Every file is new, or everything runs, so links play no part.
    if (!parent || !has_own_map)
      return git::diff_trees(checkout_.repository(), parent ? std::optional(parent->tree) : std::nullopt, commit.tree);
    Change change = find_change(checkout_, *map_, {parent->id.hex(), false}, commit, HeadFiles::committed, of_parent);
    if (change.unknown) throw Error(Exit::environment, {std::move(*change.unknown)});
    if (!change.to_fetch.empty()) ++with_unreadable_links_;
    return std::move(change.paths);
  }

  const Checkout& checkout_;
  const Settings& settings_;
  const git::FirstParents& range_;
  Replayer replayer_;
  std::shared_ptr<const Map> today_;
  std::shared_ptr<const Map> map_;
  std::vector<ChangedPaths> changes_;
  size_t with_unreadable_links_ = 0;
  size_t unmapped_ = 0;
  std::string first_fault_;
  std::vector<std::shared_ptr<const Map>> kept_maps_;  // By commit.
  size_t kept_tasks_ = 0;
  std::deque<std::future<CommitMap>> coming_;  // Last, so that their threads are joined before the rest ends.
};

// It would stand in the first one's place, so a commit that changed that file runs everything under both.
Map read_second_map(const Checkout& checkout, const Map& first) {
  Map second = read_local_map(checkout);
  const std::optional<std::string> place = normalize_path(first.file_name);
  if (place && std::ranges::count(first.own_files, *place) != 0) second.own_files.push_back(*place);
  return second;
}

void warn_of_refusals(const Map& map, const Replay& replay, const Warn& warn) {
  if (map.unowned.kind == Effect::Kind::error &&
      std::ranges::count(replay.forcing_paths, ForcingPath::Cause::unowned, &ForcingPath::cause) != 0) {
    warn({"'unowned' is 'error', so the commits with an unowned path would have been refused; they count as full",
          "give those paths an owner or a rule"});
  }
}

}  // namespace

ReplayResult replay(const Location& location, const ReplayRequest& request, const Warn& warn,
                    const ReplayProgress& progress) {
  const Checkout checkout(location);
  const git::FirstParents range = commits_in_range(checkout, request.range, warn);
  ReplayResult result = {read_local_map(checkout)};
  Tuning& tuning = result.tuning;
  std::ranges::for_each(plan_everything(result.map, request.settings).warnings, warn);
  MapReplay first(checkout, result.map, request.settings, range);

  std::optional<Checkout> second_checkout;
  std::optional<MapReplay> second;
  if (request.compare) {
    Location other = location;
    other.map_file = request.compare;
    Map map = read_second_map(second_checkout.emplace(std::move(other)), result.map);
    std::ranges::for_each(plan_everything(map, request.settings).warnings, warn);
    tuning.comparison = Comparison{map.file_name};
    second.emplace(*second_checkout, std::move(map), request.settings, range);
  }

  for (size_t index = 0; index < range.commits.size(); ++index) {
    const Plan plan = first.replay_commit(index);
    if (second) {
      const Plan other = second->replay_commit(index);
      std::vector<std::string> skipped = tasks_skipped(first.map(), plan, second->map(), other);
      if (!skipped.empty()) tuning.comparison->skips.push_back({index, std::move(skipped)});
    }
    progress.replaying(index + 1, range.commits.size());
  }
  tuning.replay = first.finish(warn);
  if (second) tuning.comparison->replay = second->finish(warn);
  warn_of_refusals(result.map, tuning.replay, warn);
  tuning.savings = first.measure_savings(tuning.replay, progress);
  return result;
}

}  // namespace ciplan::app
