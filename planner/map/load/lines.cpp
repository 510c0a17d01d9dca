// Reads `lines`, and the variables that they give and take.
#include <algorithm>

#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

std::string leading_parts(const std::string& text, size_t count) {
  const std::vector<std::string_view> parts = split(text, '.');
  return join({parts.begin(), parts.begin() + static_cast<ptrdiff_t>(std::min(count, parts.size()))}, ".");
}

// The line's keys, with the values of its file put in. Nothing after a mistake.
std::optional<Value> filled_from_file(Loader& loader, const Value& text, std::vector<FilePart>& entries) {
  const Value& from = text["from"];
  if (!is_given(from["file"])) {
    loader.reader.report(from.key_place, "'from' must name a 'file'", "write from: {file: PATH, key: KEY}");
    return std::nullopt;
  }
  const std::optional<FilePart> entry = read_file_part(loader, from, "file");
  if (!entry) return std::nullopt;
  entries.push_back(*entry);
  const Fields no_fields;
  const Fields& fields = entry->value->is_mapping() ? entry->value->items : no_fields;
  Value filled = text;
  const bool complete = substitute_variables(filled, [&](const std::string& name, Place place) {
    const Value* found = find_column(fields, name);
    loader.spend(fields.size() + (found == nullptr ? 0 : found->text.size()), place);
    if (found != nullptr && !found->is_null()) return found;
    std::vector<std::string> known;
    for (const Column& column : flat_columns(fields)) {
      if (!column.value->is_null()) known.push_back(column.name);
    }
    loader.reader.report(
        place, concat("this line's entry in ", in_quotes(entry->file->source.name), " has no ", in_quotes(name)),
        known.empty() ? "'key' must lead to a mapping of names to values" : suggest(name, known));
    return static_cast<const Value*>(nullptr);
  });
  return complete ? std::optional(std::move(filled)) : std::nullopt;
}

Line read_line(Loader& loader, const Value& text, const Value& as_written) {
  Reader& reader = loader.reader;
  Line line{.name = text.key, .place = text.key_place};
  line.status =
      static_cast<LineStatus>(reader.choice(text["status"], {"current", "maintenance", "retired"}).value_or(1));
  if (const std::optional<std::string> series = reader.text(text["series"])) {
    line.series = parse_series(*series).value_or(line.series);
    if (line.series.empty()) {
      reader.report(text["series"].place, concat(in_quotes(*series), " is not a series"),
                    R"(give the leading numbers of its versions, such as "13" or "12.9")");
    }
  }
  line.vars = reader.fields(text["vars"]);
  line.filter = read_filter(loader, text["where"], &as_written["where"]);
  return line;
}

// A line that was added to the file and not to the map would never be built. A sibling is an entry with
// the keys of one that is taken.
void warn_of_entries_left(Loader& loader, const std::vector<FilePart>& entries) {
  std::set<const Value*> seen;
  for (const FilePart& entry : entries) seen.insert(entry.value);
  for (const FilePart& entry : entries) {
    if (entry.parent == nullptr || !seen.insert(entry.parent).second) continue;
    for (const Value& sibling : entry.parent->items) {
      const auto is_shared = [&](const Value& field) { return entry.value->find(field.key) != nullptr; };
      if (seen.contains(&sibling) || std::ranges::none_of(sibling.items, is_shared)) continue;
      loader.reader.warn(loader.document["lines"].key_place,
                         concat("no line takes the entry ", in_quotes(sibling.key), " at ",
                                printable(entry.file->source.name), ':', sibling.key_place.line),
                         "add a line with that 'from', or remove the entry");
    }
  }
}

}  // namespace

bool substitute_variables(Value& value, const std::function<const Value*(const std::string& name, Place place)>& find) {
  bool complete = true;
  for (Value& item : value.items) complete = substitute_variables(item, find) && complete;
  for (size_t at = value.text.find("${"); at != std::string::npos; at = value.text.find("${", at)) {
    const size_t close = value.text.find('}', at);
    if (close == std::string::npos || value.text.size() > Glob::max_length) break;  // Reported as a bad glob.
    std::string name = value.text.substr(at + 2, close - at - 2);
    size_t parts = SIZE_MAX;
    if (name.size() > 2 && name[name.size() - 2] == ':' && name.back() >= '1' && name.back() <= '9') {
      parts = static_cast<size_t>(name.back() - '0');
      name.resize(name.size() - 2);
    }
    const Value* variable = find(name, value.place);
    if (variable == nullptr) return false;
    const std::string text = leading_parts(variable->text, parts);
    value.text.replace(at, close - at + 1, text);
    at += text.size();
  }
  return complete;
}

void read_lines(Loader& loader) {
  Reader& reader = loader.reader;
  std::vector<FilePart> entries;
  for (const Value& text : reader.mapping(loader.document["lines"])) {
    reader.check_name(text.key, text.key_place, "line");
    if (reader.expect_keys(text, {"status", "series", "vars", "where", "from"}) && !is_given(text["status"])) {
      reader.report(text.key_place, concat("the line ", in_quotes(text.key), " has no 'status'"),
                    "add 'status: current', 'maintenance' or 'retired'");
    }
    const std::optional<Value> filled = is_given(text["from"]) ? filled_from_file(loader, text, entries) : text;
    loader.map.lines.add(filled ? read_line(loader, *filled, text) : Line{text.key, LineStatus::maintenance});
  }
  warn_of_entries_left(loader, entries);
}

}  // namespace ciplan
