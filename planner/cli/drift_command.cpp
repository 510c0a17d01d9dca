#include "app/drift.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "report/json/release_json.h"
#include "report/terminal/release_text.h"

namespace ciplan::cli {
namespace {

struct DriftArguments {
  std::optional<app::Base> base;
  bool strict = false;
  bool json = false;
  bool patch = false;
};

Exit run_drift(const app::Location& location, const DriftArguments& given) {
  if (!given.base) throw Error(Exit::bad_input, "drift needs to know the change", "give --base REV or --since REV");
  const app::DriftResult result = app::drift(location, {*given.base, given.strict, given.patch});
  warn(result.report.warnings);
  if (given.patch) {
    warn(result.left_out);
    if (result.patch.empty()) print_stderr("The patch is empty.\n");
    print(result.patch);
    for (const DriftFinding& finding : result.refusals) print_stderr(drift_line(result.map, finding));
  } else {
    print(given.json ? drift_json(result.map, result.report) : drift_listing(result.map, result.report));
  }
  return result.refusals.empty() ? Exit::done : Exit::refused;
}

}  // namespace

void drift_command(Command& command) {
  command.describe("Report changes made on one release line and not on its siblings.",
                   "ciplan drift --base origin/main\nciplan drift --base origin/main --patch | git apply --3way");
  DriftArguments& given = command.runs(run_drift);
  add_base_options(command, given.base);
  command.option("--head REV", command.location().head,
                 "The commit to examine, and to read the map from. Default: HEAD.");
  command.flag("--strict", given.strict, "Exit with 1 on any finding, not only on a shared file.");
  command.flag("--json", given.json, "Print the findings as JSON.");
  command.flag("--patch", given.patch, "Print the change rewritten for the sibling roots, for git apply.");
  command.at_most_one_of({"--json", "--patch"});
}

}  // namespace ciplan::cli
