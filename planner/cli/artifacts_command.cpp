#include "app/steps/planning.h"
#include "app/steps/sources.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "report/json/plan_json.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

struct ArtifactsArguments {
  std::vector<std::string> selectors;
  app::PlanOptions options;
};

Exit run_artifacts(const app::Location& location, const ArtifactsArguments& given) {
  const app::Checkout checkout(with_runner_checkout_trusted(location));
  const git::Commit head = checkout.head();
  const Map map = read_map(checkout, head);
  app::PlanOptions options = given.options;
  options.now = now();
  std::vector<Problem> warnings;
  const std::vector<HeldArtifact> artifacts = locate_artifacts(checkout, map, head, given.selectors, options, warnings);
  const auto is_missing = [](const HeldArtifact& artifact) { return artifact.source.run_id.empty(); };
  if (const auto missing = std::ranges::count_if(artifacts, is_missing); missing != 0) {
    warnings.push_back({concat("no run is known to hold ", missing, " of ", counted(artifacts.size(), "artifact")),
                        "the head's own run may not have ended, may have failed, or may have deferred them"});
  }
  warn(warnings);
  print(artifacts_json(map, head.id.hex(), artifacts));
  return Exit::done;
}

}  // namespace

void artifacts_command(Command& command) {
  command.describe("List the runs and commits that hold the head's artifacts, as JSON.",
                   "ciplan artifacts --receipts receipts.json\nciplan artifacts core:build --receipts receipts.json");
  auto& [selectors, options] = command.runs(run_artifacts);
  command.repeated("SELECTOR", selectors, "The tasks. Default: all that another task needs.");
  command.option("--head REV", command.location().head, "The commit whose artifacts are wanted. Default: HEAD.");
  command.repeated("--receipts FILE", options.receipts, "Those of the workflow that builds them. Repeatable.");
  add_failed_runs_option(command, options);
  add_set_option(command, options.settings);
}

}  // namespace ciplan::cli
