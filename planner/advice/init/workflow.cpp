#include "advice/init/workflow.h"

#include <algorithm>
#include <map>
#include <set>

#include "embedded.h"
#include "formats/yaml.h"
#include "run/findings.h"
#include "support/text.h"

namespace ciplan {
namespace {

// In a workflow's filter these characters are patterns.
std::string branch_filter(std::string_view branch) {
  return yaml_string(replace_all(replace_all(branch, "+", "\\+"), "!", "\\!"));
}

bool needs_other_matrix(const Map& map, const Matrix& matrix) {
  bool found = false;
  std::vector<bool> seen;
  for (const TaskId task : map.tasks.ids()) {
    if (!holds(map.tasks[task].rows, matrix.rows.front())) continue;
    map.needs.visit_named(task, seen,
                          [&](TaskId needed) { found |= !holds(map.tasks[needed].rows, matrix.rows.front()); });
  }
  return found;
}

// Empty if the workflow's job can serve the matrix.
std::string_view why_not_served(const Map& map, const Matrix& matrix) {
  if (matrix.rows.size() != 1 || !map.rows[matrix.rows.front()].columns.empty())
    return "has rows, and only you know which runners they mean";
  if (needs_other_matrix(map, matrix)) return "needs the artifacts of another, and only you know which files those are";
  if (matrix.per != JobPer::workspace) return "lacks 'per: workspace', which names the tools to set up";
  if (matrix.job_ids != std::vector{matrix.name}) return "has 'jobs'";
  return matrix.name == "plan" || matrix.name == "gate" ? "has the name of another job" : "";
}

}  // namespace

std::string_view workflow_matrix_text() {
  return R"(
# The workflow has one job for each workspace. 'shards: N' spreads each over N runners.
matrices:
  ci: {tasks: all, per: workspace}
)";
}

// The template has one job, `ci`, between the plan and the gate.
std::string first_workflow(const Map& map, std::string_view default_branch) {
  const std::string_view text = embedded::first_workflow;
  const size_t job_start = text.find("\n  ci:\n");
  const size_t job_end = text.find("\n  gate:");
  std::string workflow =
      replace_all(text.substr(0, job_start), "[main]", concat('[', branch_filter(default_branch), ']'));
  std::vector<std::string> ids = {"plan"};
  for (const Matrix& matrix : map.matrices) {
    if (const std::string_view why = why_not_served(map, matrix); !why.empty()) {
      throw Error(
          Exit::bad_input,
          {{concat("nothing was written, since the matrix ", in_quotes(matrix.name), ' ', why),
            "change it, or remove 'matrices'; 'ciplan init --workflow --print --config -' shows a workflow to adapt",
            map.file_name, matrix.place}});
    }
    ids.push_back(matrix.name);
    const std::string job = replace_all(text.substr(job_start, job_end - job_start), ").ci", concat(").", matrix.name));
    workflow += replace_all(job, "\n  ci:\n", concat("\n  ", matrix.name, ":\n"));
  }
  return workflow + replace_all(text.substr(job_end), "[plan, ci]", concat('[', join(ids, ", "), ']'));
}

MissingCommands find_missing_commands(const Map& map, const run::Schedule& schedule) {
  MissingCommands missing;
  std::map<std::string, std::set<std::string>> tasks_by_entry;
  std::string repo_tasks;
  for (const run::Step& step : schedule.steps) {
    if (step.unknown.empty()) continue;
    const run::Item& item = schedule.items[step.items.front()];
    missing.failures.push_back(concat(item.name, ": ", step.unknown));
    if (!item.task) {
      const std::string name = item.workspace.value_or("").empty() ? "top" : item.workspace.value_or("");
      tasks_by_entry[run::package_entry_start(map, name, item.workspace)].insert(item.is_test ? "test" : "build");
    } else if (map.is_repo_task(*item.task)) {
      repo_tasks += concat("  ", yaml_string(item.name), ": {command: \"\"}\n");
    } else {
      tasks_by_entry[run::package_entry_start(map, map.package_of(*item.task).name, map.unit_of(*item.task).root)]
          .insert(map.tasks[*item.task].name);
    }
  }
  if (missing.failures.empty()) return missing;
  std::string yaml = tasks_by_entry.empty() ? "" : "packages:\n";
  for (const auto& [entry, tasks] : tasks_by_entry) {
    yaml += entry + "    tasks:\n";
    for (const std::string& task : tasks) yaml += concat("      ", yaml_string(task), ": {command: \"\"}\n");
  }
  if (!repo_tasks.empty()) yaml += "repo_tasks:\n" + repo_tasks;
  missing.lines =
      "\n# 'ciplan run' knows no command for these tasks, and fails on them. Fill in each, or write 'test: false'.\n";
  for (const std::string_view line : split(yaml, '\n')) {
    if (!line.empty()) missing.lines += concat("# ", line, '\n');
  }
  return missing;
}

}  // namespace ciplan
