#include "map/selector.h"

#include <algorithm>

#include "support/text.h"

namespace ciplan {
namespace {

bool is_open(std::string_view part) { return part.empty() || part == "*"; }

[[noreturn]] void reject_part(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  throw Error(Exit::bad_input, concat("unknown ", what, ' ', in_quotes(name)), hint_for_unknown(what, name, known));
}

}  // namespace

TaskPattern split_pattern(std::string_view text) {
  TaskPattern pattern;
  if (const size_t colon = text.find(':'); colon != std::string_view::npos) {
    pattern.who = text.substr(0, colon);
    text.remove_prefix(colon + 1);
  }
  const size_t at = text.find('@');
  pattern.name = text.substr(0, at);
  if (at != std::string_view::npos) pattern.line = text.substr(at + 1);
  return pattern;
}

std::vector<TaskId> select_tasks(const Map& map, std::string_view selector) {
  if (selector.empty()) throw Error(Exit::bad_input, "the selector is empty", "write 'all' for every task");
  const TaskPattern pattern = split_pattern(selector == "all" ? "*" : selector);
  const auto is_task_name = [&](std::string_view name) { return std::ranges::count(map.task_names, name) != 0; };
  if (!is_task_name(selector) && find_package(map, selector)) {
    throw Error(Exit::bad_input, concat(in_quotes(selector), " is a package, not a task"),
                concat("did you mean '", selector, ":*'?"));
  }
  const std::optional<PackageId> package = find_package(map, pattern.who);
  const std::optional<LineId> line = find_line(map, pattern.line);
  if (!is_open(pattern.who) && !package) reject_part("package", pattern.who, package_names(map));
  if (!is_open(pattern.name) && !is_task_name(pattern.name)) reject_part("task", pattern.name, map.task_names);
  if (!is_open(pattern.line) && !line) reject_part("line", pattern.line, line_names(map));

  std::vector<TaskId> selected;
  bool names_retired = false;
  const auto select_from = [&](const Unit& unit) {
    if (line && unit.line != line) return;
    names_retired = names_retired || unit.retired;
    for (const TaskId task : unit.tasks) {
      if (is_open(pattern.name) || map.tasks[task].name == pattern.name) selected.push_back(task);
    }
  };
  if (package) {
    for (const UnitId unit : map.packages[*package].units) select_from(map.units[unit]);
  } else {
    std::ranges::for_each(map.units, select_from);
  }
  if (selected.empty() && !names_retired && (package || line)) {
    throw Error(Exit::bad_input, concat("no task fits the selector ", in_quotes(selector)),
                "that package does not have the task, or is not on that line");
  }
  return selected;
}

std::optional<LineId> find_line(const Map& map, std::string_view name) {
  for (const LineId line : map.lines.ids()) {
    if (map.lines[line].name == name) return line;
  }
  return std::nullopt;
}

std::optional<PackageId> find_package(const Map& map, std::string_view name) {
  const auto found = map.package_by_name.find(name);
  return found == map.package_by_name.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> line_names(const Map& map) {
  std::vector<std::string> names;
  for (const Line& line : map.lines) names.push_back(line.name);
  return names;
}

std::vector<std::string> package_names(const Map& map) {
  std::vector<std::string> names;
  for (const Package& package : map.packages) names.push_back(package.name);
  return names;
}

std::string hint_for_unknown(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  if (name.starts_with('!')) return "'!' does not subtract here: list what is meant";
  return known.empty() ? concat("the map defines no ", what) : suggest(name, known);
}

}  // namespace ciplan
