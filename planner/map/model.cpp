#include "map/model.h"

#include "support/text.h"

namespace ciplan {

std::string Map::locate(Place place) const {
  return place.line == 0 || is_default ? file_name : concat(file_name, ':', place.line);
}

std::vector<Problem> Map::warnings_given(const Settings& settings) const {
  std::vector<Problem> all = warnings;
  for (const auto& [column, warning] : unknown_columns) {
    if (!settings.contains(column)) all.push_back(warning);
  }
  return all;
}

Rows Map::rows_before_split(const Matrix& matrix) const {
  Rows all;
  for (const Matrix& part : matrices) {
    if (part.written_name == matrix.written_name) all.insert(all.end(), part.rows.begin(), part.rows.end());
  }
  std::ranges::sort(all);
  return all;
}

std::vector<std::string> Map::roots() const {
  std::vector<std::string> all;
  for (const Unit& unit : units) {
    if (unit.root) all.push_back(*unit.root);
  }
  return all;
}

bool Map::samples_on(Event event) const {
  return std::ranges::any_of(matrices, [&](const Matrix& matrix) { return matrix.is_sampled_on(event); });
}

// What only a pull request defers is due by its merge, so a schedule comes too late for that.
std::vector<Event> Matrix::events_deferred_to(Event event) const {
  std::vector<Event> found;
  for (const Event later : {Event::merge_group, Event::push, Event::schedule}) {
    const bool is_too_late = later == Event::schedule && sample->events.back() == Event::pull_request;
    if (later > event && is_for(later) && !is_sampled_on(later) && !is_too_late) found.push_back(later);
  }
  return found;
}

void Relation::visit_named(TaskId from, std::vector<bool>& seen, const std::function<void(TaskId)>& visit) const {
  seen.resize(forward.size());
  std::vector<uint32_t> pending = {from.index};
  while (!pending.empty()) {
    const uint32_t node = pending.back();
    pending.pop_back();
    for (const uint32_t target : forward.targets(node)) {
      if (target == from.index || seen[target]) continue;
      seen[target] = true;
      if (is_task(target)) {
        visit(TaskId{target});
      } else {
        pending.push_back(target);
      }
    }
  }
}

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

std::vector<Column> flat_columns(const Fields& fields) {
  std::vector<Column> columns;
  for (const Value& field : fields) {
    if (field.is_mapping()) {
      for (const Column& inner : flat_columns(field.items))
        columns.push_back({concat(field.key, '.', inner.name), inner.value});
    } else if (!field.is_list()) {
      columns.push_back({field.key, &field});
    }
  }
  return columns;
}

const Value* find_column(const Fields& fields, std::string_view name) {
  const Value* nested = nullptr;
  for (const Value& field : fields) {
    if (!name.starts_with(field.key) || field.is_list()) continue;
    const std::string_view rest = name.substr(field.key.size());
    if (rest.empty() && !field.is_mapping()) return &field;
    if (rest.starts_with('.') && nested == nullptr) nested = find_column(field.items, rest.substr(1));
  }
  return nested;
}

std::vector<std::string> patterns_of(const GlobList& globs) {
  std::vector<std::string> patterns;
  patterns.reserve(globs.included.size() + globs.excluded.size());
  for (const Glob& glob : globs.included) patterns.push_back(glob.pattern());
  for (const Glob& glob : globs.excluded) patterns.push_back('!' + glob.pattern());
  return patterns;
}

}  // namespace ciplan
