#include "app/steps/sources.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "report/json/release_json.h"
#include "report/terminal/release_text.h"

namespace ciplan::cli {
namespace {

struct LinesArguments {
  bool json = false;
};

Exit run_lines(const app::Location& location, const LinesArguments& given) {
  const Map map = read_local_map(app::Checkout(location));
  warn(map.warnings);
  print(given.json ? lines_json(map) : lines_listing(map));
  return Exit::done;
}

}  // namespace

void lines_command(Command& command) {
  command.describe("List the release lines, with their statuses, roots and variables.",
                   "ciplan lines\nciplan lines --json | jq -r '.lines[] | select(.status == \"current\") | .name'");
  LinesArguments& given = command.runs(run_lines);
  command.option("--head REV", command.location().head, "Read the map from this commit, not from disk.");
  command.flag("--json", given.json, "Print them as JSON.");
}

}  // namespace ciplan::cli
