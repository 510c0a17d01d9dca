// Reads each `where`, and works out which rows it takes.
#include <algorithm>

#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

// False if the text uses a variable and there is no line to give it a value.
bool substitute_variables(Loader& loader, Value& value, std::optional<LineId> line) {
  bool complete = true;
  for (Value& item : value.items) complete = substitute_variables(loader, item, line) && complete;
  for (size_t at = value.text.find("${"); at != std::string::npos; at = value.text.find("${", at)) {
    const size_t close = value.text.find('}', at);
    if (close == std::string::npos || value.text.size() > Glob::max_length) break;  // Reported as a bad glob.
    const std::string name = value.text.substr(at + 2, close - at - 2);
    const Value* variable = line ? find_column(loader.map.lines[*line].vars, name) : nullptr;
    if (variable != nullptr) {
      value.text.replace(at, close - at + 1, variable->text);
      at += variable->text.size();
      continue;
    }
    std::vector<std::string> known;
    for (const Line& other : loader.map.lines) {
      for (const Value& field : other.vars) known.push_back(field.key);
    }
    loader.spend(known.size(), value.place);
    if (std::ranges::count(known, name) == 0) {
      loader.reader.report_unknown(value.place, "line variable", name, known);
    } else if (line) {
      loader.reader.report(
          value.place,
          concat("the line ", in_quotes(loader.map.lines[*line].name), " has no variable ", in_quotes(name)),
          "add it to that line's 'vars'");
    }
    return false;
  }
  return complete;
}

}  // namespace

Filter read_conditions(Reader& reader, const Value& where) {
  Filter filter;
  for (const Value& column : reader.mapping(where)) {
    if (Reader::list(column).empty()) {
      reader.report(column.key_place, concat("no value is given for the column ", in_quotes(column.key)),
                    "give a glob or a list of globs");
    }
    GlobList values = reader.globs(column, GlobKind::text);
    if (!values.empty()) filter.conditions.push_back({column.key, std::move(values), column.key_place});
  }
  return filter;
}

std::optional<FilterId> read_filter(Loader& loader, const Value& where) {
  if (where.is_null()) return std::nullopt;
  return loader.map.filters.add(read_conditions(loader.reader, where));
}

std::optional<FilterId> read_task_filter(Loader& loader, const Value& where, std::optional<LineId> line) {
  const auto [entry, fresh] = loader.filter_of_text.try_emplace({&where, line});
  if (fresh) {
    Value resolved = where;
    for (const Value& column : where.items) loader.spend(100 * (1 + column.items.size()), where.place);
    // A unit without a line has no variables, and is not narrowed by a condition that uses one.
    std::vector<Value> columns = std::exchange(resolved.items, {});
    for (Value& column : columns) {
      if (substitute_variables(loader, column, line)) resolved.items.push_back(std::move(column));
    }
    Filter filter = read_conditions(loader.reader, resolved);
    for (Filter::Condition& condition : filter.conditions) {
      condition.is_literal = std::ranges::none_of(Reader::list(where[condition.column]), [](const Value& item) {
        return item.text.find("${") != std::string::npos;
      });
    }
    entry->second = loader.map.filters.add(std::move(filter));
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

size_t match_steps(const GlobList& globs) {
  size_t bytes = 0;
  for (const Glob& glob : globs.included) bytes += glob.expanded_size();
  for (const Glob& glob : globs.excluded) bytes += glob.expanded_size();
  return 1 + (bytes / 32);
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

}  // namespace ciplan
