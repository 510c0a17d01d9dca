#include "map/selector.h"

#include <algorithm>

#include "support/text.h"

namespace ciplan {
namespace {

bool is_open(std::string_view part) { return part.empty() || part == "*"; }

[[noreturn]] void reject_part(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  throw Error(Exit::bad_input, concat("unknown ", what, ' ', in_quotes(name)), hint_for_unknown(what, name, known));
}

// One part of a selector: a name, a glob, or nothing.
class NamePattern {
 public:
  explicit NamePattern(std::string_view part) : part_(part) {
    if (!is_open(part) && is_name_glob(part)) glob_.emplace(part, GlobKind::text);
  }

  [[nodiscard]] bool takes(std::string_view name) const {
    return is_open(part_) || (glob_ ? glob_->matches(name) : name == part_);
  }

  void require_one(std::string_view what, const std::vector<std::string>& known) const {
    if (!is_open(part_) && std::ranges::none_of(known, [&](const std::string& name) { return takes(name); }))
      reject_part(what, part_, known);
  }

 private:
  std::string_view part_;
  std::optional<Glob> glob_;
};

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
  const NamePattern name(pattern.name);
  const NamePattern line(pattern.line);
  const std::vector<PackageId> packages =
      is_open(pattern.who) ? std::vector<PackageId>() : select_packages(map, pattern.who);
  name.require_one("task", map.task_names);
  if (!is_open(pattern.line)) line.require_one("line", line_names(map));

  std::vector<TaskId> selected;
  bool names_retired = false;
  const auto select_from = [&](const Unit& unit) {
    if (!is_open(pattern.line) && (!unit.line || !line.takes(map.lines[*unit.line].name))) return;
    names_retired = names_retired || unit.retired;
    std::ranges::copy_if(unit.tasks, std::back_inserter(selected),
                         [&](TaskId task) { return name.takes(map.tasks[task].name); });
  };
  if (packages.empty()) std::ranges::for_each(map.units, select_from);
  for (const PackageId package : packages) {
    for (const UnitId unit : map.packages[package].units) select_from(map.units[unit]);
  }
  if (selected.empty() && !names_retired && (!packages.empty() || !is_open(pattern.line))) {
    throw Error(Exit::bad_input, concat("no task fits the selector ", in_quotes(selector)),
                "that package does not have the task, or is not on that line");
  }
  return selected;
}

std::vector<PackageId> select_packages(const Map& map, std::string_view pattern) {
  if (const std::optional<PackageId> package = find_package(map, pattern)) return {*package};
  const NamePattern name(pattern);
  std::vector<PackageId> packages;
  for (const auto& [text, package] : map.package_by_name) {
    if (!pattern.empty() && name.takes(text)) packages.push_back(package);
  }
  if (packages.empty()) reject_part("package", pattern, package_names(map));
  std::ranges::sort(packages);
  return packages;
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
  if (map.repository) names.pop_back();
  return names;
}

std::string hint_for_unknown(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  if (name.starts_with('!')) return "'!' does not subtract here: list what is meant";
  return known.empty() ? concat("the map defines no ", what) : suggest(name, known);
}

}  // namespace ciplan
