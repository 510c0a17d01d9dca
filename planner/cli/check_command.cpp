#include "app/check.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

struct CheckArguments {
  bool strict = false;
};

Exit run_check(const app::Location& location, const CheckArguments& given) {
  const app::CheckResult result = app::check(location);
  const auto& [errors, warnings] = result.findings;
  // Errors come last, where they stay in sight.
  warn(warnings);
  for (const Problem& error : errors) print_stderr(render(error, "error"));
  print(
      printable(concat(result.map_name, ": ", counted(errors.size(), "error"), ", ",
                       counted(warnings.size(), "warning"), " (", counted(result.packages, "package"), ", ",
                       counted(result.files, "file"), ", ", counted(result.manifests, "manifest"), " read",
                       result.unread_manifests == 0 ? "" : concat(", ", result.unread_manifests, " unreadable"), ')')) +
      '\n');
  return !errors.empty() || (!warnings.empty() && given.strict) ? Exit::refused : Exit::done;
}

}  // namespace

void check_command(Command& command) {
  command.describe("Check the map against the files and manifests in the work tree.",
                   "ciplan check\nciplan check --strict");
  CheckArguments& given = command.runs(run_check);
  command.flag("--strict", given.strict, "Exit with 1 for warnings too.");
}

}  // namespace ciplan::cli
