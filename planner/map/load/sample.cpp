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

Rows kept_rows(Loader& loader, const Matrix& matrix, const Value& entries, std::string_view key,
               const ColumnValues& values) {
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
    loader.reader.warn(entry.place, concat("this entry of '", key, "' matches no row"),
                       unknown == filter.conditions.end() ? "compare its values with those of the rows"
                                                          : hint_for_column(unknown->column, values));
  }
  return {kept.begin(), kept.end()};
}

KeptRows read_kept_for(Loader& loader, const Matrix& matrix, const Value& text, const ColumnValues& values) {
  Reader& reader = loader.reader;
  if (reader.expect_keys(text, {"paths", "rows"}) &&
      (Reader::list(text["paths"]).empty() || text["rows"].items.empty())) {
    reader.report(text.place, "an entry of 'keep_for' needs 'paths' and 'rows'",
                  R"(for example: {paths: "**/*wsl*", rows: {FLAVOR: wsl}})");
  }
  return {reader.globs(text["paths"]), kept_rows(loader, matrix, text["rows"], "keep_for", values), text.place};
}

void read_sampled_events(Reader& reader, const Value& names, SampleRule& sample) {
  if (!is_given(names)) return;
  std::vector<Event> events = read_events(reader, names);
  std::ranges::sort(events);
  if (Reader::list(names).empty())
    reader.report(names.key_place, "'events' names no event, so nothing is sampled", "name some, or remove it");
  if (events.empty()) return;
  if (events.back() > Event::push) {
    reader.report(names.key_place,
                  concat("the event '", name_of(events.back()), "' is never sampled, since it runs what others defer"),
                  "choose from: pull_request, merge_group, push");
    return;
  }
  sample.events = std::move(events);
}

void check_deferred_rows_run(Reader& reader, const Matrix& matrix) {
  const Event last = matrix.sample->events.back();
  if (!matrix.events_deferred_to(last).empty()) return;
  const std::string_view later = last == Event::pull_request ? "push or merge_group" : "push or schedule";
  reader.report(matrix.sample->place, "the rows that this sample defers would never run before or after a merge",
                concat("add ", last == Event::push ? "schedule" : later, " to the matrix's 'events'"));
}

}  // namespace

void read_sample(Loader& loader, MatrixId id, const Value& text) {
  Reader& reader = loader.reader;
  Matrix& matrix = loader.map.matrices[id];
  if (!is_given(text) || as_flag(text) == false || matrix.rows.empty()) return;
  if (as_flag(text) != true && !reader.expect_keys(text, {"cover", "pairs", "keep", "keep_for", "events"})) return;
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
  sample.keep = kept_rows(loader, matrix, text["keep"], "keep", values);
  for (const Value& entry : Reader::list(text["keep_for"]))
    sample.keep_for.push_back(read_kept_for(loader, matrix, entry, values));
  read_sampled_events(reader, text["events"], sample);
  matrix.sample = std::move(sample);
  check_deferred_rows_run(reader, matrix);
}

}  // namespace ciplan
