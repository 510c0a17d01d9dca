#include "app/replay.h"

#include <algorithm>
#include <utility>

#include "app/steps/planning.h"
#include "app/steps/sources.h"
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

// One map's way through the commits.
class MapReplay {
 public:
  MapReplay(const Checkout& checkout, Map map, const Settings& settings, const git::FirstParents& range)
      : checkout_(checkout), settings_(settings), range_(range), replayer_(settings, ci_folder) {
    // Old commits are bound to have files that today's map has never heard of.
    if (map.unowned.kind == Effect::Kind::error) map.unowned.kind = Effect::Kind::all;
    map_ = std::make_shared<const Map>(std::move(map));
    if (range.before) replayer_.start_after(map_, fingerprints(*map_, *range.before), range.before->time);
  }

  // Commits are replayed in their order.
  Plan replay_commit(size_t index) {
    const git::Commit& commit = range_.commits[index];
    changes_.push_back(find_paths(index));
    return replayer_.add({commit.id.hex(), commit.time, commit.subject}, change_of(index),
                         [&] { return fingerprints(*map_, commit); });
  }

  // Of a commit that was replayed.
  MappedChange change_of(size_t index) { return {map_, changes_[index]}; }

  // That of the commit last asked for.
  [[nodiscard]] const Map& map() const { return *map_; }
  [[nodiscard]] size_t with_unreadable_links() const { return with_unreadable_links_; }
  Replay finish() { return replayer_.finish(); }

 private:
  [[nodiscard]] Fingerprints fingerprints(const Map& map, const git::Commit& commit) const {
    return fingerprints_of(checkout_.repository(), map, commit.tree, settings_);
  }

  ChangedPaths find_paths(size_t index) {
    const git::Commit& commit = range_.commits[index];
    const std::optional<git::Commit> parent = index == 0 ? range_.before : range_.commits[index - 1];
    ChangedPaths changed =
        git::diff_trees(checkout_.repository(), parent ? std::optional(parent->tree) : std::nullopt, commit.tree);
    const git::Symlinks links = checkout_.symlinks(*map_, commit);
    links.add_changed(changed);
    if (!links.unreadable().empty()) ++with_unreadable_links_;
    return changed;
  }

  const Checkout& checkout_;
  const Settings& settings_;
  const git::FirstParents& range_;
  Replayer replayer_;
  std::shared_ptr<const Map> map_;
  std::vector<ChangedPaths> changes_;
  size_t with_unreadable_links_ = 0;
};

// It would stand in the first one's place, so a commit that changed that file runs everything under both.
Map read_second_map(const Checkout& checkout, const Map& first) {
  Map second = read_local_map(checkout);
  const std::optional<std::string> place = normalize_path(first.file_name);
  if (place && std::ranges::count(first.own_files, *place) != 0) second.own_files.push_back(*place);
  return second;
}

std::vector<Saving> measure_savings(MapReplay& replayed, const ReplayResult& result, const Settings& settings,
                                    const ReplayProgress& progress) {
  const Replay& replay = result.tuning.replay;
  SavingsMeter meter(replay, result.map, settings);
  for (size_t index = 0; meter.has_edits() && index < replay.commits.size(); ++index) {
    meter.add(replayed.change_of(index));
    progress.measuring(index + 1, replay.commits.size());
  }
  return meter.finish();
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
  tuning.replay = first.finish();
  if (second) tuning.comparison->replay = second->finish();
  if (first.with_unreadable_links() != 0) {
    warn({concat("this partial clone lacks the text of symlinks in ", counted(first.with_unreadable_links(), "commit"),
                 ", where they count as changed"),
          "clone without a filter for exact figures"});
  }
  warn_of_refusals(result.map, tuning.replay, warn);
  tuning.savings = measure_savings(first, result, request.settings, progress);
  return result;
}

}  // namespace ciplan::app
