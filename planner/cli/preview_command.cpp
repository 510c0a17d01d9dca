#include "app/preview.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "report/terminal/preview.h"

namespace ciplan::cli {
namespace {

struct PreviewArguments {
  app::LocalRequest request;
  bool in_full = false;
};

Exit run_preview(const app::Location& location, const PreviewArguments& given) {
  const Screen screen = output_screen(given.in_full);
  const auto [map, local, everything, drift] = app::preview(location, given.request, screen.limit(5));
  print(preview_text(map, local.plan, everything, local.subject, screen));
  warn_wrapped(local.plan.warnings);
  warn_wrapped(drift);
  return Exit::done;
}

}  // namespace

void preview_command(Command& command) {
  command.describe("Show what CI would do for this branch, uncommitted work included.",
                   "ciplan\nciplan preview libs/core/src\nciplan preview --base origin/release-1.x");
  PreviewArguments& given = command.runs(run_preview);
  command.repeated("PATH", given.request.paths, "Show what changing these files or directories would do.");
  add_local_options(command, given.request);
  add_long_option(command, given.in_full);
}

}  // namespace ciplan::cli
