#include "app/pending.h"
#include "app/release.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "report/json/plan_json.h"
#include "report/json/release_json.h"
#include "report/terminal/release_text.h"

namespace ciplan::cli {
namespace {

struct ReleaseArguments {
  app::ReleaseRequest request;
  std::optional<std::string> at;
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
  if (!given.request.tag && !given.at) {
    throw Error(Exit::bad_input, "release needs a tag",
                "give one, or --at REV for all the tags of a commit, or --pending to see what is waiting");
  }
  app::Location place = location;
  if (given.at) place.head = given.at;
  const auto [map, plan] = app::release(place, given.request);
  warn(plan.warnings);
  print(plan_json(map, plan));
  return Exit::done;
}

}  // namespace

void release_command(Command& command) {
  command.describe("Check a release tag and print its plan, or list what is waiting for one.",
                   "ciplan release v1.2.0\nciplan release v1.2.1 --head HEAD\nciplan release --at HEAD\n"
                   "ciplan release v0.9.0 --map-from main\nciplan release --pending");
  ReleaseArguments& given = command.runs(run_release);
  command.option("TAG", given.request.tag, "The tag to check and to plan. The map is read from its commit.");
  command.option("--head REV", command.location().head,
                 "Try TAG on this commit before it exists; or list what is pending there.");
  command.option("--at REV", given.at, "Check and plan all the tags of this commit, in dependency order.");
  command.option("--map-from REV", given.request.map_from,
                 "Read the map and its files from this commit, for a tag that is older.");
  command.flag("--pending", given.pending, "List what changed since its last tag, or was never released.");
  command.flag("--json", given.json, "Print that list as JSON. The plan of a tag always is.");
  add_adjusting_options(command, given.request.options);
  for (const char* name : {"TAG", "--at", "--map-from", "--set", "--force", "--skip"})
    command.at_most_one_of({name, "--pending"});
  for (const char* name : {"TAG", "--head"}) command.at_most_one_of({name, "--at"});
}

}  // namespace ciplan::cli
