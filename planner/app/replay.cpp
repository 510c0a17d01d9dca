#include "app/replay.h"

#include <algorithm>
#include <utility>

#include "app/steps/planning.h"
#include "app/steps/sources.h"
#include "git/history/diff.h"
#include "git/history/first_parents.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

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

Replay replay_commits(const Checkout& checkout, const Map& map, const Settings& settings,
                      const git::FirstParents& range, const Warn& warn, const Progress& progress) {
  const git::Repository& repository = checkout.repository();
  Replayer replayer(map, settings);
  std::optional<ObjectId> parent_tree;
  if (range.before) {
    parent_tree = range.before->tree;
    replayer.start_after(fingerprints_of(repository, map, *parent_tree, settings), range.before->time);
  }
  size_t with_unreadable_links = 0;
  size_t done = 0;
  for (const git::Commit& commit : range.commits) {
    ChangedPaths changed = git::diff_trees(repository, std::exchange(parent_tree, commit.tree), commit.tree);
    const git::Symlinks links = checkout.symlinks(map, commit);
    links.add_changed(changed);
    if (!links.unreadable().empty()) ++with_unreadable_links;
    replayer.add({commit.id.hex(), commit.time, commit.subject}, std::move(changed),
                 [&] { return fingerprints_of(repository, map, commit.tree, settings); });
    progress(++done, range.commits.size());
  }
  if (with_unreadable_links != 0) {
    warn({concat("this partial clone lacks the text of symlinks in ", counted(with_unreadable_links, "commit"),
                 ", where they count as changed"),
          "clone without a filter for exact figures"});
  }
  return replayer.finish();
}

}  // namespace

ReplayResult replay(const Location& location, const ReplayRequest& request, const Warn& warn,
                    const Progress& progress) {
  const Checkout checkout(location);
  const git::FirstParents commits = commits_in_range(checkout, request.range, warn);
  ReplayResult result = {read_local_map(checkout)};
  Map& map = result.map;
  // Old commits are bound to have files that today's map has never heard of.
  const bool refuses_unowned = map.unowned.kind == Effect::Kind::error;
  if (refuses_unowned) map.unowned.kind = Effect::Kind::all;
  std::ranges::for_each(plan_everything(map, request.settings).warnings, warn);

  result.replay = replay_commits(checkout, map, request.settings, commits, warn, progress);
  if (refuses_unowned &&
      std::ranges::count(result.replay.forcing_paths, ForcingPath::Cause::unowned, &ForcingPath::cause) != 0) {
    warn({"'unowned' is 'error', so the commits with an unowned path would have been refused; they count as full",
          "give those paths an owner or a rule"});
  }
  return result;
}

}  // namespace ciplan::app
