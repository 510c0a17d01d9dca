#include "cli/console.h"
#include "cli/drift_findings.h"
#include "cli/local_plan.h"
#include "cli/terminal.h"
#include "report/figures.h"
#include "report/terminal/preview.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

std::vector<Problem> drift_warnings(const Workspace& workspace, const Map& map, const Arguments& arguments,
                                    const git::Commit& base, size_t most) {
  const git::Repository& repository = workspace.repository();
  std::vector<DriftFinding> findings;
  try {
    findings = uses_work_tree(workspace, arguments) ? find_drift_in_work_tree(repository, map, base.tree)
                                                    : find_drift(repository, map, base.tree, workspace.head().tree);
  } catch (const git::NotFetched& absent) {
    return {{"the lines were not compared: " + absent.problems()[0].message, absent.problems()[0].hint}};
  }
  std::erase_if(findings, [](const DriftFinding& finding) { return severity_of(finding) == DriftSeverity::note; });
  std::vector<Problem> warnings;
  for (const DriftFinding& finding : findings) {
    if (warnings.size() < most) warnings.push_back({drift_text(map, finding)});
  }
  if (findings.size() > most)
    warnings.push_back({concat("and ", amount(findings.size() - most, "more file"), " drifted")});
  if (!warnings.empty()) warnings.back().hint = concat("see 'ciplan drift --base ", base.id.hex().substr(0, 7), '\'');
  return warnings;
}

Exit run_preview(const Arguments& arguments) {
  const Workspace workspace(arguments);
  const Map map = load_local_map(workspace, arguments);
  const LocalPlan local = make_local_plan(workspace, map, arguments, arguments.values("PATH"));
  const Screen screen = output_screen(arguments);
  const std::vector<Problem> drift = local.bases.empty()
                                         ? std::vector<Problem>()
                                         : drift_warnings(workspace, map, arguments, local.bases[0], screen.limit(5));
  print(preview_text(map, local.plan, plan_everything(map, local.request.settings), local.subject, screen));
  warn_person(local.plan.warnings);
  warn_person(drift);
  return Exit::done;
}

}  // namespace

Command preview_command() {
  std::vector<Option> options = {
      {"PATH", "", "Show what changing these files or directories would do.", Option::Count::repeated}};
  for (const Option& option : local_change_options()) options.push_back(option);
  options.push_back(long_option());
  return {"preview", "Show what CI would do for this branch, uncommitted work included.", options, run_preview,
          "ciplan\nciplan preview libs/core/src\nciplan preview --base origin/release-1.x"};
}

}  // namespace ciplan::cli
