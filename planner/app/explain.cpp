#include "app/explain.h"

#include <algorithm>

#include "app/steps/given_paths.h"
#include "app/steps/sources.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan::app {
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
std::optional<std::vector<TaskId>> tasks_of_operand(const Checkout& checkout, const Map& map,
                                                    const std::string& operand) {
  try {
    return select_tasks(map, as_selector(map, operand));
  } catch (const Error& error) {
    const bool names_package = find_package(map, split_pattern(operand).who).has_value();
    const bool looks_like_path = operand.find(':') == std::string::npos && !operand.starts_with('@') &&
                                 operand.substr(0, operand.find('@')).find_first_of("/.") != std::string::npos;
    if (operand_exists(checkout, operand) || looks_like_path) return std::nullopt;
    if (names_package || operand.empty() || operand.find_first_of(":@") != std::string::npos) throw;
    std::vector<std::string> names = map.task_names;
    std::ranges::move(package_names(map), std::back_inserter(names));
    throw Error(Exit::bad_input, concat(in_quotes(operand), " is no task, package or file"),
                concat("for a file that does not exist yet write ", in_quotes("./" + operand), "; otherwise ",
                       suggest(operand, names)));
  }
}

}  // namespace

ExplainResult explain(const Location& location, const ExplainRequest& request) {
  const Checkout checkout(location);
  ExplainResult result = {read_local_map(checkout)};
  LocalRequest local = request.local;
  Table<TaskId, bool> asked(result.map.tasks.size());
  for (const std::string& operand : request.operands) {
    const std::optional<std::vector<TaskId>> named = tasks_of_operand(checkout, result.map, operand);
    if (!named) {
      local.paths.push_back(operand);
      continue;
    }
    if (named->empty()) {
      throw Error(Exit::bad_input, concat(in_quotes(operand), " names only retired tasks, which never run"),
                  "change the line's status to build it again");
    }
    for (const TaskId task : *named) {
      if (!asked[task]) result.tasks.push_back(task);
      asked[task] = true;
    }
  }
  result.local = plan_locally(checkout, result.map, local);
  if (result.tasks.empty() && result.local.plan.mode == Mode::release) {
    for (const PlannedTask& planned : result.local.plan.tasks) result.tasks.push_back(planned.task);
  }
  return result;
}

}  // namespace ciplan::app
