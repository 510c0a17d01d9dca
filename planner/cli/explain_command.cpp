#include "app/explain.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "report/json/explain_json.h"
#include "report/terminal/explain_text.h"

namespace ciplan::cli {
namespace {

struct ExplainArguments {
  app::ExplainRequest request;
  bool json = false;
  bool in_full = false;
};

Exit run_explain(const app::Location& location, const ExplainArguments& given) {
  const auto [map, local, tasks] = app::explain(location, given.request);
  const ExplainedPlan explained = {map, local.request, local.plan, local.subject, tasks};
  print(given.json ? explain_json(explained) : explain_text(explained, output_screen(given.in_full)));
  warn_wrapped(local.plan.warnings);
  return Exit::done;
}

}  // namespace

void explain_command(Command& command) {
  command.describe("Say why a task runs or does not, or what a path would select.",
                   "ciplan explain\nciplan explain app:test\nciplan explain libs/core/README.md\n"
                   "ciplan explain app:test libs/core/src/lib.rs");
  ExplainArguments& given = command.runs(run_explain);
  command.repeated(
      "WHAT", given.request.operands,
      "Tasks, selectors or packages to ask about; paths to take as the change. Default: the changed paths.");
  command.flag("--json", given.json, "Print JSON.");
  add_local_options(command, given.request.local);
  add_long_option(command, given.in_full);
}

}  // namespace ciplan::cli
