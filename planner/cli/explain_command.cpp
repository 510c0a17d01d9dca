#include <algorithm>

#include "cli/console.h"
#include "cli/local_plan.h"
#include "cli/path_operands.h"
#include "cli/terminal.h"
#include "map/selector.h"
#include "report/json/explain_json.h"
#include "report/terminal/explain_text.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

// A package, with or without its line, stands for all its tasks.
std::string as_selector(const Map& map, const std::string& operand) {
  if (std::ranges::count(map.task_names, split_pattern(operand).name) != 0) return operand;
  if (find_package(map, operand)) return operand + ":*";
  const size_t at = operand.rfind('@');
  if (at == std::string::npos || !find_package(map, operand.substr(0, at))) return operand;
  return concat(operand.substr(0, at), ":*", operand.substr(at));
}

// Nothing if the operand is a path. A name of the map wins over a file of the same name.
std::optional<std::vector<TaskId>> tasks_of_operand(const Workspace& workspace, const Map& map,
                                                    const std::string& operand) {
  try {
    return select_tasks(map, as_selector(map, operand));
  } catch (const Error& error) {
    const bool names_package = find_package(map, split_pattern(operand).who).has_value();
    const bool looks_like_path = operand.find(':') == std::string::npos && !operand.starts_with('@') &&
                                 operand.substr(0, operand.find('@')).find_first_of("/.") != std::string::npos;
    if (operand_exists(workspace, operand) || looks_like_path) return std::nullopt;
    if (names_package || operand.empty() || operand.find_first_of(":@") != std::string::npos) throw;
    std::vector<std::string> names = map.task_names;
    std::ranges::move(package_names(map), std::back_inserter(names));
    throw Error(Exit::bad_input, concat(in_quotes(operand), " is no task, package or file"),
                concat("for a file that does not exist yet write ", in_quotes("./" + operand), "; otherwise ",
                       suggest(operand, names)));
  }
}

Exit run_explain(const Arguments& arguments) {
  const Workspace workspace(arguments);
  const Map map = load_local_map(workspace, arguments);
  std::vector<std::string> paths;
  std::vector<TaskId> tasks;
  Table<TaskId, bool> asked(map.tasks.size());
  for (const std::string& operand : arguments.values("WHAT")) {
    const std::optional<std::vector<TaskId>> named = tasks_of_operand(workspace, map, operand);
    if (!named) {
      paths.push_back(operand);
      continue;
    }
    if (named->empty()) {
      throw Error(Exit::bad_input, concat(in_quotes(operand), " names only retired tasks, which never run"),
                  "change the line's status to build it again");
    }
    for (const TaskId task : *named) {
      if (!asked[task]) tasks.push_back(task);
      asked[task] = true;
    }
  }
  const LocalPlan local = make_local_plan(workspace, map, arguments, paths);
  if (tasks.empty() && local.plan.mode == Mode::release) {
    for (const PlannedTask& planned : local.plan.tasks) tasks.push_back(planned.task);
  }
  const ExplainedPlan explained = {map, local.request, local.plan, local.subject, tasks};
  print(arguments.has("--json") ? explain_json(explained) : explain_text(explained, output_screen(arguments)));
  warn_person(local.plan.warnings);
  return Exit::done;
}

}  // namespace

Command explain_command() {
  std::vector<Option> options = {
      {"WHAT", "",
       "Tasks, selectors or packages to ask about; paths to take as the change. Default: the changed paths.",
       Option::Count::repeated},
      {"--json", "", "Print JSON."},
  };
  for (const Option& option : local_change_options()) options.push_back(option);
  options.push_back(long_option());
  return {"explain", "Say why a task runs or does not, or what a path would select.", options, run_explain,
          "ciplan explain\nciplan explain app:test\nciplan explain libs/core/README.md\n"
          "ciplan explain app:test libs/core/src/lib.rs"};
}

}  // namespace ciplan::cli
