#include "report/pending_report.h"

#include "report/plan_json.h"
#include "support/text.h"

namespace ciplan {
namespace {

using PendingRow = std::array<std::string, 6>;

std::string notes_cell(const PendingRelease& pending) {
  if (!pending.what.next || pending.what.next->notes.empty()) return "-";
  if (pending.has_notes == true) return "written";
  return concat(pending.has_notes ? "to write: " : "not fetched: ", pending.what.next->notes);
}

PendingRow pending_row(const Map& map, const PendingRelease& pending) {
  const Releasable& what = pending.what;
  return {map.packages[what.package].name,
          what.line ? map.lines[*what.line].name : "-",
          what.last_tag.empty() ? "none" : concat(what.last_tag, pending.tag_is_elsewhere ? "*" : ""),
          pending.commits ? std::to_string(*pending.commits) : "?",
          what.next ? what.next->version : "-",
          notes_cell(pending)};
}

size_t characters_in(std::string_view text) {
  return static_cast<size_t>(
      std::ranges::count_if(text, [](char byte) { return (static_cast<uint8_t>(byte) & 0xC0U) != 0x80U; }));
}

void write_pending(JsonWriter& json, const Map& map, const PendingRelease& pending) {
  const Releasable& what = pending.what;
  json.begin_one_line_object().key("package").string(map.packages[what.package].name);
  json.key("line").string_or_null(what.line ? map.lines[*what.line].name : "");
  json.key("last_tag").string_or_null(what.last_tag).key("tag_is_elsewhere").boolean(pending.tag_is_elsewhere);
  pending.commits ? json.key("commits").count(*pending.commits) : json.key("commits").null();
  const Release next = what.next.value_or(Release());
  json.key("next").string_or_null(next.version).key("next_tag").string_or_null(next.tag);
  json.key("released_with").begin_array();
  for (const PackageId other : what.released_with) json.string(map.packages[other].name);
  json.end_array().key("notes").string_or_null(next.notes).key("has_notes");
  pending.has_notes ? json.boolean(*pending.has_notes) : json.null();
  json.end_object();
}

}  // namespace

std::string pending_table(const Map& map, const std::vector<PendingRelease>& pending) {
  if (pending.empty()) return "Nothing is waiting to be released.\n";
  std::vector<PendingRow> rows = {{"package", "line", "last tag", "commits", "next", "notes"}};
  std::array<size_t, std::tuple_size_v<PendingRow>> widths = {};
  for (const PendingRelease& one : pending) rows.push_back(pending_row(map, one));
  for (PendingRow& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], characters_in(row[column]));
    }
  }
  std::string table;
  for (const PendingRow& row : rows) {
    for (size_t column = 0; column + 1 < row.size(); ++column)
      table.append(row[column]).append(widths[column] - characters_in(row[column]) + 2, ' ');
    table += row.back() + '\n';
  }
  if (std::ranges::any_of(pending, &PendingRelease::tag_is_elsewhere))
    table += "\n* Not an ancestor of the head: the commits are those that the tag lacks.\n";
  return table;
}

std::string pending_json(const Map& map, const std::vector<PendingRelease>& pending, std::string_view head,
                         const std::vector<Problem>& warnings) {
  JsonWriter json(JsonWriter::fully_indented);
  json.begin_object().key("version").integer(1).key("head").string(head).key("pending").begin_array();
  for (const PendingRelease& one : pending) write_pending(json, map, one);
  json.end_array().key("warnings").begin_array();
  for (const Problem& warning : warnings) json.string(warning_text(warning));
  return json.end_array().end_object().take() + '\n';
}

}  // namespace ciplan
