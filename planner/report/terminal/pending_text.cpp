#include "report/terminal/pending_text.h"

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

}  // namespace ciplan
