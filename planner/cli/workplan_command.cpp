#include "app/steps/planning.h"
#include "app/steps/sources.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "compat/workplan.h"
#include "embedded.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

struct WorkplanArguments {
  std::string merge_base;
  std::string run_id;
  std::string tag;
  std::optional<std::string> output;
  std::optional<std::string> summary;
  std::optional<std::string> versions;
};

SourceFile read_versions_file(const app::Checkout& checkout, const std::optional<std::string>& given) {
  if (given) return app::read_yaml_file(*given);
  const std::string path = "ci/versions.yml";
  if (std::optional<SourceFile> file = find_yaml_file(checkout, path)) return std::move(*file);
  throw Error(Exit::bad_input, "there is no " + path, "run this in a checkout of cuda-python, or pass --versions FILE");
}

SourceFile read_workplan_map(const app::Location& location) {
  if (location.map_file) return app::read_yaml_file(*location.map_file);
  return {"the built-in cuda-python map", std::string(embedded::workplan_map)};
}

app::Scope workplan_scope(const app::Checkout& checkout, const Map& map, const WorkplanArguments& given) {
  if (given.tag.starts_with('v')) return find_releases(checkout, map, {given.tag}, std::nullopt);
  if (!given.tag.empty() || given.merge_base.empty() || given.run_id.empty()) return Everything{"there is no baseline"};
  return find_change(checkout, map, {given.merge_base, false}, checkout.head());
}

Exit run_workplan(const app::Location& location, const WorkplanArguments& given) {
  const app::Checkout checkout(with_runner_checkout_trusted(location));
  const std::vector<compat::BindingsRoot> roots =
      compat::read_bindings_config(read_versions_file(checkout, given.versions));
  const Map map = compat::load_workplan_map(read_workplan_map(location), roots);
  const Plan plan =
      plan_scope(checkout, map, std::nullopt, workplan_scope(checkout, map, given), {.baseline_run = given.run_id})
          .plan;
  const Value workplan = compat::make_workplan(map, plan, roots, given.merge_base, given.run_id);
  warn(plan.warnings);

  const std::string line = compat::workplan_line(workplan) + '\n';
  if (!given.output) {
    print(line);
    return Exit::done;
  }
  // The outputs start jobs, so they are written last.
  if (given.summary) {
    append_file(*given.summary, concat("\n### CI workplan\n```json\n", compat::workplan_summary(workplan), "\n```\n"));
  }
  append_file(*given.output, concat("bindings-config=", compat::bindings_config_json(roots), "\nworkplan=", line));
  return Exit::done;
}

}  // namespace

void workplan_command(Command& command) {
  command.describe("Stand in for cuda-python's compute_ci_plan.py: its flags, its output.",
                   R"(ciplan workplan --merge-base "$BASE" --baseline-run-id "$RUN")");
  WorkplanArguments& given = command.runs(run_workplan);
  command.option("--merge-base SHA", given.merge_base,
                 "The commit to compare the head with. Without one, everything runs.");
  command.option("--baseline-run-id ID", given.run_id,
                 "The run that has that commit's artifacts. Without one, everything runs.");
  command.option("--release-tag TAG", given.tag,
                 "A 'v' tag plans the release of one bindings line; any other, everything.");
  command.option("--github-output FILE", given.output,
                 "Append 'bindings-config' and 'workplan' here, and print nothing.");
  command.option("--github-step-summary FILE", given.summary,
                 "With --github-output: append the workplan here as Markdown.");
  command.option("--head REV", command.location().head, "The commit to plan for. Default: HEAD.");
  command.option("--versions FILE", given.versions, "Where the bindings' roots are listed. Default: ci/versions.yml.");
  command.needs("--github-step-summary", "--github-output");
}

}  // namespace ciplan::cli
