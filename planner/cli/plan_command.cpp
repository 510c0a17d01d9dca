#include "app/plan.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "github/annotations.h"
#include "github/plan_step.h"
#include "report/json/plan_json.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

struct PlanArguments {
  app::PlanRequest request;
  bool github = false;
  github::ReleaseInputs releases;
  github::StepFiles step_files;
};

Exit run_plan_step(const app::Location& location, const app::PlanRequest& request, const PlanArguments& given) {
  try {
    const github::StepResult step = github::plan_step(with_runner_checkout_trusted(location), request, given.releases,
                                                      given.step_files, github::read_runner(environment));
    print_stderr(step.log);
    if (!step.plan) return Exit::environment;
    print(*step.plan);
    return Exit::done;
  } catch (const Error& error) {
    print_stderr(github::annotations(error.problems(), "error"));
    throw;
  }
}

// CI services check a commit out without its branch, and name that in a variable.
std::string branch_being_built() {
  for (const char* name :
       {"GITHUB_REF", "CI_COMMIT_REF_NAME", "BUILDKITE_BRANCH", "CIRCLE_BRANCH", "BUILD_SOURCEBRANCH", "BRANCH_NAME"}) {
    if (const std::optional<std::string> branch = environment(name)) return printable(*branch);
  }
  return {};
}

Exit run_plan(const app::Location& location, const PlanArguments& given) {
  app::PlanRequest request = given.request;
  request.options.now = now();
  request.options.branch = branch_being_built();
  if (given.github) return run_plan_step(location, request, given);
  if (!request.base && !request.paths_from && !request.tag && !request.all && !request.full) {
    throw Error(Exit::bad_input, "plan needs to know the change",
                "give --base REV, --since REV, --paths-from FILE, --tag TAG, --all, --full or --github");
  }
  if (request.paths_from == "-" && location.map_file == "-")
    throw Error(Exit::bad_input, "--paths-from and --config cannot both read standard input",
                "give one of them a file");
  const auto [map, plan] = app::plan(location, request);
  warn(plan.warnings);
  print_and_exit(plan_json(map, plan));
}

}  // namespace

void plan_command(Command& command) {
  command.describe("Print the plan for a change as JSON job matrices.",
                   "ciplan plan --base origin/main\nciplan plan --tag v1.2.0\n"
                   "git diff --name-only --no-renames main | ciplan plan --paths-from -");
  auto& [request, for_github, releases, step_files] = command.runs(run_plan);
  add_base_options(command, request.base);
  command.option("--paths-from FILE", request.paths_from,
                 "The change is these paths, one to a line; '-' is standard input.");
  command.flag("-z", request.nul_separated, "The paths end in NUL, not in a line feed.");
  command.option("--tag TAG", request.tag,
                 "Plan this tag, which need not exist yet. If it is on the head, check it as 'release' does.");
  command.flag("--all", request.all, "Plan everything, whatever has passed.");
  command.flag("--full", request.full, "Plan everything, less what --receipts shows to have passed.");
  command.flag("--github", for_github,
               "The change is that of the workflow's event, unless it is given. Writes step outputs.");
  command.option("--head REV", command.location().head,
                 "The commit to plan for, and to read the map from. Default: HEAD.");
  command.option("--baseline-run ID", run_id_into(request.options.baseline_run, "--baseline-run"),
                 "A passed run of the base commit that has every artifact.");
  command.repeated("--receipts FILE", request.options.receipts,
                   "Drop what this file shows to have passed. Repeatable, with this branch's own file last.");
  add_failed_runs_option(command, request.options);
  command.flag("--fingerprints", request.options.fingerprints, "Give each task and job a fingerprint of its inputs.");
  command.flag("--strict", request.options.strict, "A change that cannot be known is an error, not a full plan.");
  command.option("--plan-file FILE", step_files.plan,
                 "With --github: where the plan is saved. Default: in RUNNER_TEMP.");
  command.option("--lacking FILE", step_files.lacking,
                 "With --github: if a fetch would help, list here what to fetch, and exit with 3.");
  command.flag("--all-tags", releases.all_tags, "With --github: check and plan all the tags of the head.");
  command.option("--map-from REV", releases.map_from, "With --github: a release reads the map from this commit.");
  command.option("--tags-from FILE", releases.tags_from,
                 "With --github: tags that the clone lacks, as 'git ls-remote --tags' prints them.");
  command.option("--pull-request-from FILE", step_files.pull_request_from,
                 "With --github: the API's record of the pull request that a bot pushed.");
  command.option("--refs-from FILE", step_files.refs_from,
                 "With --github: the references of a reftable clone, as 'git show-ref --head' prints them.");
  add_adjusting_options(command, request.options);

  command.at_most_one_of({"--base", "--since", "--paths-from", "--tag", "--all-tags", "--all", "--full"});
  command.at_most_one_of({"--paths-from", "--full", "--github"});
  command.needs("-z", "--paths-from");
  for (const char* name :
       {"--plan-file", "--lacking", "--all-tags", "--map-from", "--tags-from", "--pull-request-from", "--refs-from"})
    command.needs(name, "--github");
}

}  // namespace ciplan::cli
