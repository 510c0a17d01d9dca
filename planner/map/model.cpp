#include "map/model.h"

#include "support/text.h"

namespace ciplan {

std::string Map::locate(Place place) const { return place.line == 0 ? file_name : concat(file_name, ':', place.line); }

std::vector<LineId> Map::lines_fitting(RowId row) const {
  std::vector<LineId> fitting;
  for (const LineId line : lines.ids()) {
    if (lines[line].status != LineStatus::retired && takes(lines[line].filter, row)) fitting.push_back(line);
  }
  return fitting;
}

std::string_view name_of(LineStatus status) {
  if (status == LineStatus::current) return "current";
  return status == LineStatus::maintenance ? "maintenance" : "retired";
}

std::string_view name_of(DependencyKind kind) {
  if (kind == DependencyKind::build) return "build";
  return kind == DependencyKind::runtime ? "runtime" : "test";
}

std::string_view shown_root(const std::string& root) { return root.empty() ? std::string_view(".") : root; }

}  // namespace ciplan
