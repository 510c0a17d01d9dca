#include "app/pending.h"
#include "app/release.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "report/json/plan_json.h"
#include "report/json/release_json.h"
#include "report/terminal/pending_text.h"

namespace ciplan::cli {
namespace {

struct ReleaseArguments {
  std::optional<std::string> tag;
  app::PlanOptions options;
  bool pending = false;
  bool json = false;
};

Exit run_release(const app::Location& location, const ReleaseArguments& given) {
  if (given.pending) {
    const auto [map, head, releases, warnings] = app::pending(location);
    warn(warnings);
    print(given.json ? pending_json(map, releases, head, warnings) : pending_table(map, releases));
    return Exit::done;
  }
  if (!given.tag) throw Error(Exit::bad_input, "release needs a tag", "give one, or --pending to see what is waiting");
  const auto [map, plan] = app::release(location, {*given.tag, given.options});
  warn(plan.warnings);
  print(plan_json(map, plan));
  return Exit::done;
}

}  // namespace

void release_command(Command& command) {
  command.describe("Check a release tag and print its plan, or list what is waiting for one.",
                   "ciplan release v1.2.0\nciplan release v1.2.1 --head HEAD\nciplan release --pending");
  ReleaseArguments& given = command.runs(run_release);
  command.option("TAG", given.tag, "The tag to check and to plan. The map is read from its commit.");
  command.option("--head REV", command.location().head,
                 "Try TAG on this commit before it exists; or list what is pending there.");
  command.flag("--pending", given.pending, "List what changed since its last tag, or was never released.");
  command.flag("--json", given.json, "Print that list as JSON. The plan of a tag always is.");
  add_adjusting_options(command, given.options);
  for (const char* name : {"TAG", "--set", "--force", "--skip"}) command.at_most_one_of({name, "--pending"});
}

}  // namespace ciplan::cli
