// Reads a matrix's `sample`. A misspelt column would thin it in silence, so each must be one that a row has.
#include <algorithm>

#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

void add_covered(Reader& reader, const Value& names, const ColumnValues& values, std::vector<std::string>& cover) {
  for (const Value& item : Reader::list(names)) {
    const std::optional<std::string> name = reader.text(item);
    if (!name || std::ranges::count(cover, *name) != 0) continue;
    if (!values.contains(*name))
      reader.report(item.place, concat("no row has the column ", in_quotes(*name)), hint_for_column(*name, values));
    cover.push_back(*name);
  }
}

Rows kept_rows(Loader& loader, const Matrix& matrix, const Value& entries, const ColumnValues& values) {
  std::set<RowId> kept;
  for (const Value& entry : Reader::list(entries)) {
    const Filter filter = read_conditions(loader.reader, entry);
    bool keeps_any = false;
    for (const RowId row : matrix.rows) {
      if (!has_all(loader, loader.map.rows[row].columns, filter)) continue;
      kept.insert(row);
      keeps_any = true;
    }
    if (keeps_any || filter.conditions.empty()) continue;
    const auto unknown = std::ranges::find_if(
        filter.conditions, [&](const Filter::Condition& condition) { return !values.contains(condition.column); });
    loader.reader.warn(entry.place, "this entry of 'keep' matches no row",
                       unknown == filter.conditions.end() ? "compare its values with those of the rows"
                                                          : hint_for_column(unknown->column, values));
  }
  return {kept.begin(), kept.end()};
}

}  // namespace

void read_sample(Loader& loader, MatrixId id, const Value& text) {
  Reader& reader = loader.reader;
  Matrix& matrix = loader.map.matrices[id];
  if (!is_given(text) || as_flag(text) == false || matrix.rows.empty()) return;
  if (as_flag(text) != true && !reader.expect_keys(text, {"cover", "pairs", "keep"})) return;
  if (!matrix.is_for(Event::merge_group) && !matrix.is_for(Event::push)) {
    reader.report(text.key_place, "the rows that this sample defers would never run before or after a merge",
                  "add push or merge_group to the matrix's 'events'");
  }
  const ColumnValues values = values_of(loader.map, matrix.rows);
  SampleRule sample{.cover = {}, .place = text.key_place};
  add_covered(reader, text["pairs"], values, sample.cover);
  sample.paired = sample.cover.size();
  if (is_given(text["pairs"]) && sample.paired < 2)
    reader.report(text["pairs"].key_place, "'pairs' needs two columns or more", "list one column under 'cover'");
  add_covered(reader, text["cover"], values, sample.cover);
  if (!is_given(text["cover"]) && !is_given(text["pairs"])) {
    for (const auto& [column, texts] : values) sample.cover.push_back(column);
  }
  loader.spend(10 * matrix.rows.size() * (sample.cover.size() + (sample.paired * sample.paired / 2)), text.key_place);
  sample.keep = kept_rows(loader, matrix, text["keep"], values);
  matrix.sample = std::move(sample);
}

}  // namespace ciplan
