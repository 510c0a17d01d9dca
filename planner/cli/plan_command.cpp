#include "cli/console.h"
#include "cli/github_plan.h"
#include "cli/path_list.h"
#include "cli/planning.h"
#include "report/json/plan_json.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

std::string_view chosen_change(const Arguments& arguments) {
  const std::string_view source = arguments.one_of({"--base", "--since", "--paths-from", "--tag", "--all", "--full"});
  const bool github = arguments.has("--github");
  for (const std::string_view option : {"--plan-file", "--lacking", "--tags-from"}) {
    if (arguments.has(option) && !github)
      throw Error(Exit::bad_input, concat(option, " goes with --github"), "leave it out");
  }
  if (github && (source == "--paths-from" || source == "--full"))
    throw Error(Exit::bad_input, concat(source, " and --github cannot be used together"), "give one of them");
  if (source.empty() && !github) {
    throw Error(Exit::bad_input, "plan needs to know the change",
                "give --base REV, --since REV, --paths-from FILE, --tag TAG, --all, --full or --github");
  }
  if (arguments.has("-z") && source != "--paths-from")
    throw Error(Exit::bad_input, "-z goes with --paths-from", "leave it out");
  if (arguments.value("--paths-from") == "-" && arguments.value("--config") == "-") {
    throw Error(Exit::bad_input, "--paths-from and --config cannot both read standard input",
                "give one of them a file");
  }
  return source;
}

FoundChange listed_change(const Workspace& workspace, const Arguments& arguments) {
  const std::string file = *arguments.value("--paths-from");
  FoundChange change = {
      parse_path_list(file == "-" ? "standard input" : file, read_file(file), arguments.has("-z"), workspace.top())};
  change.warnings.push_back(
      {"the paths are taken as given: symlinks were not examined", "use --base or --since to have links followed"});
  if (change.paths.empty())
    change.warnings.push_back(
        {"the list of paths is empty, so it selects nothing", "check that the command that wrote it succeeded"});
  return change;
}

// A list of paths needs no repository, so it is the way out where libgit2 cannot read one.
Workspace open_workspace(const Arguments& arguments, std::vector<Problem>& warnings) {
  if (!arguments.has("--paths-from") || arguments.has("--head") || arguments.has("--fingerprints") ||
      arguments.has("--receipts"))
    return Workspace(arguments);
  try {
    Workspace workspace(arguments);
    static_cast<void>(workspace.find_head());
    return workspace;
  } catch (const Error& error) {
    if (error.exit() != Exit::environment) throw;
    warnings.push_back({"the map is read from disk, not from a commit: " + error.problems()[0].message});
    return Workspace::on_disk(arguments);
  }
}

Exit run_plan(const Arguments& arguments) {
  const std::string_view source = chosen_change(arguments);
  if (arguments.has("--github")) return plan_for_github(arguments);
  const bool compares = source == "--base" || source == "--since";
  std::vector<Problem> warnings;
  const Workspace workspace = open_workspace(arguments, warnings);
  const std::optional<git::Commit> head = compares ? workspace.head() : workspace.find_head();
  const Map map = workspace.load_map(head);

  Planning planning(workspace, map, head, arguments);
  planning.warnings = std::move(warnings);
  if (compares)
    planning.select_change(find_change(workspace, map, {*arguments.value(source), source == "--base"}, *head));
  if (source == "--paths-from") planning.select_change(listed_change(workspace, arguments));
  if (source == "--tag") planning.select_tag(*arguments.value(source));
  if (source == "--all" || source == "--full") planning.request.scope = Everything{concat(source, " was given")};
  if (arguments.has("--fingerprints") || arguments.has("--receipts")) planning.add_fingerprints();
  if (source != "--all" && source != "--tag") planning.add_receipts(arguments.values("--receipts"));

  const Plan plan = planning.finish();
  warn(plan.warnings);
  print_and_exit(plan_json(map, plan));
}

}  // namespace

Command plan_command() {
  std::vector<Option> options = {
      {"--base", "REV", "The change is from the merge base with this revision."},
      {"--since", "REV", "The change is from this revision itself."},
      {"--paths-from", "FILE", "The change is these paths, one to a line; '-' is standard input."},
      {"-z", "", "The paths end in NUL, not in a line feed."},
      {"--tag", "TAG", "Plan the release of this tag, which need not exist yet."},
      {"--all", "", "Plan everything, whatever has passed."},
      {"--full", "", "Plan everything, less what --receipts shows to have passed."},
      {"--github", "", "The change is that of the workflow's event, unless it is given. Writes step outputs."},
      {"--head", "REV", "The commit to plan for, and to read the map from. Default: HEAD."},
      {"--baseline-run", "ID", "A passed run of the base commit that has every artifact."},
      {"--receipts", "FILE", "Drop what this file shows to have passed. Repeatable.", Option::Count::repeated},
      {"--fingerprints", "", "Give each task and job a fingerprint of its inputs."},
      {"--strict", "", "A change that cannot be known is an error, not a full plan."},
      {"--plan-file", "FILE", "With --github: where the plan is saved. Default: in RUNNER_TEMP."},
      {"--lacking", "FILE", "With --github: if a fetch would help, list here what to fetch, and exit with 3."},
      {"--tags-from", "FILE", "With --github: tags that the clone lacks, as 'git ls-remote --tags' prints them."},
  };
  for (const Option& option : adjusting_options()) options.push_back(option);
  return {"plan", "Print the plan for a change as JSON job matrices.", options, run_plan,
          "ciplan plan --base origin/main\nciplan plan --tag v1.2.0\n"
          "git diff --name-only --no-renames main | ciplan plan --paths-from -"};
}

}  // namespace ciplan::cli
