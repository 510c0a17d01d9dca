#include "cli/console.h"
#include "cli/planning.h"
#include "compat/workplan.h"
#include "embedded.h"
#include "formats/json_writer.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

// The script reads the checkout. That says nothing of another --head, and a bare clone has none.
SourceFile read_versions_file(const Workspace& workspace, const Arguments& arguments) {
  if (const auto file = arguments.value("--versions")) return {*file, decode_text(read_file(*file))};
  const std::string path = "ci/versions.yml";
  if (!arguments.has("--head") && !workspace.top().empty()) {
    if (const auto bytes = read_file_if_present(join_path(workspace.top(), path))) return {path, decode_text(*bytes)};
  }
  if (const std::optional<git::Commit> head = workspace.find_head()) {
    if (const auto file = git::read_file_at(workspace.repository(), head->tree, path))
      return {path, decode_text(file->content)};
  }
  throw Error(Exit::bad_input, "there is no " + path, "run this in a checkout of cuda-python, or pass --versions FILE");
}

SourceFile read_workplan_map(const Arguments& arguments) {
  if (const auto file = arguments.value("--config")) return {*file, decode_text(read_file(*file))};
  return {"the built-in cuda-python map", std::string(embedded::cuda_python_map)};
}

Exit run_workplan(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.value("--github-output");
  const std::optional<std::string> summary = arguments.value("--github-step-summary");
  if (summary && !output) throw Error(Exit::bad_input, "--github-step-summary requires --github-output", "give both");
  const std::string merge_base = arguments.value("--merge-base").value_or("");
  const std::string run_id = arguments.value("--baseline-run-id").value_or("");
  const std::string tag = arguments.value("--release-tag").value_or("");

  const Workspace workspace(arguments, environment("GITHUB_WORKSPACE"));
  const std::vector<compat::BindingsRoot> roots =
      compat::read_bindings_config(read_versions_file(workspace, arguments));
  const Map map = compat::load_workplan_map(read_workplan_map(arguments), roots);
  Planning planning(workspace, map, std::nullopt, arguments);
  planning.request.baseline_run = run_id;
  if (tag.starts_with('v')) {
    planning.select_tag(tag);
  } else if (!tag.empty() || merge_base.empty() || run_id.empty()) {
    planning.request.scope = Everything{"there is no baseline"};
  } else {
    planning.select_change(find_change(workspace, map, {merge_base, false}, workspace.head()));
  }
  const Plan plan = planning.finish();
  const Value workplan = compat::make_workplan(map, plan, roots, merge_base, run_id);
  warn(plan.warnings);

  const std::string line = JsonWriter().value(workplan).take() + '\n';
  if (!output) {
    print(line);
    return Exit::done;
  }
  // The outputs start jobs, so they are written last.
  if (summary) {
    append_file(*summary, concat("\n### CI workplan\n```json\n",
                                 JsonWriter(JsonWriter::fully_indented).value(workplan).take(), "\n```\n"));
  }
  append_file(*output, concat("bindings-config=", compat::bindings_config_json(roots), "\nworkplan=", line));
  return Exit::done;
}

}  // namespace

Command workplan_command() {
  return {"workplan",
          "Stand in for cuda-python's compute_ci_plan.py: its flags, its output.",
          {
              {"--merge-base", "SHA", "The commit to compare the head with. Without one, everything runs."},
              {"--baseline-run-id", "ID", "The run that has that commit's artifacts. Without one, everything runs."},
              {"--release-tag", "TAG", "A 'v' tag plans the release of one bindings line; any other, everything."},
              {"--github-output", "FILE", "Append 'bindings-config' and 'workplan' here, and print nothing."},
              {"--github-step-summary", "FILE", "With --github-output: append the workplan here as Markdown."},
              {"--head", "REV", "The commit to plan for. Default: HEAD."},
              {"--versions", "FILE", "Where the bindings' roots are listed. Default: ci/versions.yml."},
          },
          run_workplan,
          R"(ciplan workplan --merge-base "$BASE" --baseline-run-id "$RUN")"};
}

}  // namespace ciplan::cli
