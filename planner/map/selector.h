// Task selectors: `package:task@line`, where any part may be a glob or be left out.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "map/model.h"

namespace ciplan {

// The parts of a selector or a reference. One that was left out is empty.
struct TaskPattern {
  std::string_view who;
  std::string_view name;
  std::string_view line;
};

TaskPattern split_pattern(std::string_view text);

// The tasks that a selector, or `all`, stands for, by id. Throws an Error (bad input) without a place
// if it names nothing. Naming only retired tasks is no mistake, and gives none.
std::vector<TaskId> select_tasks(const Map& map, std::string_view selector);

// The packages that a name or a glob stands for, by id. Throws in the same way if there is none.
std::vector<PackageId> select_packages(const Map& map, std::string_view pattern);

// No name holds these characters.
inline bool is_name_glob(std::string_view text) { return text.find_first_of("*?[{") != std::string_view::npos; }

// In a list of selectors or of packages, an item that starts with `!` subtracts, wherever it stands.
inline Problem only_subtracts() {
  return {"a list of only '!' items names nothing", "add what to subtract from, such as \"*\""};
}

std::optional<LineId> find_line(const Map& map, std::string_view name);
std::optional<PackageId> find_package(const Map& map, std::string_view name);

// The nearest of the known names, unless that would mean the opposite.
std::string hint_for_unknown(std::string_view what, std::string_view name, const std::vector<std::string>& known);

// For suggestions.
std::vector<std::string> line_names(const Map& map);
std::vector<std::string> package_names(const Map& map);

}  // namespace ciplan
