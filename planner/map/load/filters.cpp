// Reads each `where`, and works out which rows it takes.
#include <algorithm>

#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

// What matching a short text against these globs may cost, for `Loader::spend`.
size_t match_steps(const GlobList& globs) {
  size_t bytes = 0;
  for (const Glob& glob : globs.included) bytes += glob.expanded_size();
  for (const Glob& glob : globs.excluded) bytes += glob.expanded_size();
  return 1 + (bytes / 32);
}

// Null for a unit without a line, which is no mistake if some line has the variable.
const Value* line_variable(Loader& loader, std::optional<LineId> line, const std::string& name, Place place) {
  if (const Value* variable = line ? find_column(loader.map.lines[*line].vars, name) : nullptr) return variable;
  std::vector<std::string> known;
  for (const Line& other : loader.map.lines) {
    for (const Column& column : flat_columns(other.vars)) known.push_back(column.name);
  }
  loader.spend(known.size(), place);
  if (std::ranges::count(known, name) == 0) {
    loader.reader.report_unknown(place, "line variable", name, known);
  } else if (line) {
    loader.reader.report(
        place, concat("the line ", in_quotes(loader.map.lines[*line].name), " has no variable ", in_quotes(name)),
        "add it to that line's 'vars'");
  }
  return nullptr;
}

}  // namespace

Filter read_conditions(Reader& reader, const Value& where) {
  Filter filter;
  for (const Value& column : reader.mapping(where)) {
    if (Reader::list(column).empty()) {
      reader.report(column.key_place, concat("no value is given for the column ", in_quotes(column.key)),
                    "give a glob or a list of globs");
    }
    GlobList values =
        reader.globs(column, GlobKind::text, where.key == "exclude" ? GlobReading::narrow : GlobReading::wide);
    if (!values.empty()) filter.conditions.push_back({column.key, std::move(values), column.key_place});
  }
  return filter;
}

std::optional<FilterId> read_filter(Loader& loader, const Value& where, const Value* as_written) {
  if (where.is_null()) return std::nullopt;
  Filter filter = read_conditions(loader.reader, where);
  for (Filter::Condition& condition : filter.conditions) {
    condition.is_literal = as_written == nullptr ||
                           std::ranges::none_of(Reader::list((*as_written)[condition.column]), [](const Value& item) {
                             return item.text.find("${") != std::string::npos;
                           });
  }
  return loader.map.filters.add(std::move(filter));
}

std::optional<FilterId> read_task_filter(Loader& loader, const Value& where, std::optional<LineId> line) {
  const auto [entry, fresh] = loader.filter_of_text.try_emplace({&where, line});
  if (fresh) {
    Value resolved = where;
    for (const Value& column : where.items) loader.spend(100 * (1 + column.items.size()), where.place);
    // A unit without a line has no variables, and is not narrowed by a condition that uses one.
    std::vector<Value> columns = std::exchange(resolved.items, {});
    const auto find = [&](const std::string& name, Place place) { return line_variable(loader, line, name, place); };
    for (Value& column : columns) {
      if (substitute_variables(column, find)) resolved.items.push_back(std::move(column));
    }
    entry->second = read_filter(loader, resolved, &where);
  }
  return entry->second;
}

void apply_filters(Loader& loader) {
  Map& map = loader.map;
  for (const FilterId id : map.filters.ids()) {
    Filter& filter = map.filters[id];
    loader.spend(map.rows.size() / 8, {});
    filter.takes = Table<RowId, bool>(map.rows.size(), true);
    for (const Filter::Condition& condition : filter.conditions) {
      const size_t steps = match_steps(condition.values);
      for (const RowId row : map.rows.ids()) {
        const Value* value = find_column(map.rows[row].columns, condition.column);
        loader.spend(map.rows[row].columns.size() + (value == nullptr ? 1 : steps * (1 + (value->text.size() / 16))),
                     {});
        if (value != nullptr && !condition.values.matches(value->text)) filter.takes[row] = false;
      }
    }
  }
}

void note_values(ColumnValues& values, const Fields& row) {
  for (const Column& column : flat_columns(row)) values[column.name].insert(column.value->text);
}

ColumnValues values_of(const Map& map, const Rows& rows) {
  ColumnValues values;
  for (const RowId row : rows) note_values(values, map.rows[row].columns);
  return values;
}

std::string hint_for_column(std::string_view column, const ColumnValues& values) {
  std::vector<std::string> names;
  for (const auto& [name, texts] : values) names.push_back(name);
  return names.empty() ? "give the matrix 'axes' or 'rows' with that column" : suggest(column, names);
}

std::string describe_row(const Map& map, RowId row) {
  std::vector<std::string> columns;
  for (const Column& column : flat_columns(map.rows[row].columns))
    columns.push_back(concat(column.name, ": ", shorten(column.value->text, 40)));
  return printable(concat("the row {", join_some(columns, 10), '}'));
}

std::string describe_misfit(const Map& map, const std::vector<std::optional<FilterId>>& filters, const Rows& rows) {
  const ColumnValues values = values_of(map, rows);
  std::vector<std::string> all;
  std::vector<std::string> unmet;
  for (const std::optional<FilterId> filter : filters) {
    if (!filter) continue;
    for (const Filter::Condition& condition : map.filters[*filter].conditions) {
      const auto found = values.find(condition.column);
      if (found == values.end()) continue;
      const std::vector<std::string> texts(found->second.begin(), found->second.end());
      all.push_back(printable(concat('\'', condition.column, "' must be ", join_some(patterns_of(condition.values), 6),
                                     ", and the rows have ", join_some(texts, 8))));
      if (std::ranges::none_of(texts, [&](const std::string& text) { return condition.values.matches(text); }))
        unmet.push_back(all.back());
    }
  }
  return unmet.empty() ? "no row has all of these: " + join(all, "; ") : join(unmet, "; ");
}

bool has_all(Loader& loader, const Fields& row, const Filter& entry) {
  return std::ranges::all_of(entry.conditions, [&](const Filter::Condition& condition) {
    const Value* column = find_column(row, condition.column);
    const size_t steps = column == nullptr ? 0 : match_steps(condition.values) * (1 + (column->text.size() / 16));
    loader.spend(row.size() + steps, condition.place);
    return column != nullptr && condition.values.matches(column->text);
  });
}

}  // namespace ciplan
