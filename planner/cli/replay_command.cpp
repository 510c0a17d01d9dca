#include <algorithm>
#include <utility>

#include "cli/console.h"
#include "cli/local_plan.h"
#include "cli/planning.h"
#include "cli/terminal.h"
#include "git/history/diff.h"
#include "git/history/first_parents.h"
#include "report/html/replay_html.h"
#include "report/json/replay_json.h"
#include "report/terminal/replay_text.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

// As in git, a side that is left out is HEAD.
git::FirstParents commits_in_range(const Workspace& workspace, const std::string& range) {
  if (range.find("...") != std::string::npos)
    throw Error(Exit::bad_input, concat(in_quotes(range), " is not one line of history"), "write A..B, with two dots");
  const size_t dots = range.find("..");
  const auto side = [&](const std::string& name) {
    const bool is_head = name == "HEAD" || (name.empty() && dots != std::string::npos);
    return (is_head ? workspace.head() : workspace.commit(name, "the revision")).id;
  };
  const std::optional<ObjectId> excluded =
      dots == std::string::npos ? std::nullopt : std::optional(side(range.substr(0, dots)));
  git::FirstParents found =
      git::first_parents(workspace.repository(), excluded, side(excluded ? range.substr(dots + 2) : range));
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

Replay replay_commits(const Workspace& workspace, const Map& map, const Settings& settings,
                      const git::FirstParents& range) {
  const git::Repository& repository = workspace.repository();
  Replayer replayer(map, settings);
  std::optional<ObjectId> parent_tree;
  if (range.before) {
    parent_tree = range.before->tree;
    replayer.start_after(fingerprints_of(repository, map, *parent_tree, settings), range.before->time);
  }
  size_t with_unreadable_links = 0;
  {
    ProgressBar progress("Replaying", range.commits.size());
    for (const git::Commit& commit : range.commits) {
      ChangedPaths changed = git::diff_trees(repository, std::exchange(parent_tree, commit.tree), commit.tree);
      const git::Symlinks links = workspace.symlinks(map, commit);
      links.add_changed(changed);
      if (!links.unreadable().empty()) ++with_unreadable_links;
      replayer.add({commit.id.hex(), commit.time, commit.subject}, std::move(changed),
                   [&] { return fingerprints_of(repository, map, commit.tree, settings); });
      progress.advance();
    }
  }
  if (with_unreadable_links != 0) {
    warn({concat("this partial clone lacks the text of symlinks in ", counted(with_unreadable_links, "commit"),
                 ", where they count as changed"),
          "clone without a filter for exact figures"});
  }
  return replayer.finish();
}

Exit run_replay(const Arguments& arguments) {
  const std::optional<std::string> page = arguments.value("--html");
  if (page == "" || (page == "-" && arguments.has("--json")))
    throw Error(Exit::bad_input, "--html needs the name of a file", "for example: --html replay.html");
  const Workspace workspace(arguments);
  const std::string range = *arguments.value("RANGE");
  const git::FirstParents commits = commits_in_range(workspace, range);
  Map map = load_local_map(workspace, arguments);
  // Old commits are bound to have files that today's map has never heard of.
  const bool refuses_unowned = map.unowned.kind == Effect::Kind::error;
  if (refuses_unowned) map.unowned.kind = Effect::Kind::all;
  const Settings settings = Planning(workspace, map, std::nullopt, arguments).request.settings;
  warn(plan_everything(map, settings).warnings);

  const Replay replay = replay_commits(workspace, map, settings, commits);
  if (refuses_unowned &&
      std::ranges::count(replay.forcing_paths, ForcingPath::Cause::unowned, &ForcingPath::cause) != 0) {
    warn(
        Problem{"'unowned' is 'error', so the commits with an unowned path would have been refused; they count as full",
                "give those paths an owner or a rule"});
  }
  if (page == "-") {
    print(replay_html(map, replay, range));
    return Exit::done;
  }
  if (page) write_file(*page, replay_html(map, replay, range));
  print(arguments.has("--json") ? replay_json(map, replay, range)
                                : replay_text(map, replay, range, output_screen(arguments)));
  return Exit::done;
}

}  // namespace

Command replay_command() {
  std::vector<Option> options = {
      {"RANGE", "", "A..B, or one revision for all its history. Only first parents are followed.",
       Option::Count::required},
      {"--json", "", "Print JSON, with a line for each commit."},
      {"--html", "FILE", "Also write a page with charts; '-' prints only the page."},
      long_option(),
  };
  for (const Option& option : adjusting_options()) {
    if (option.name == "--set") options.push_back(option);
  }
  return {"replay", "Show what today's map would have done on past commits.", options, run_replay,
          "ciplan replay HEAD~200..\nciplan replay v1.0.0..main --html replay.html"};
}

}  // namespace ciplan::cli
