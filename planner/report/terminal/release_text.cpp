#include "report/terminal/release_text.h"

#include <algorithm>

#include "engine/release/line_roots.h"
#include "formats/json.h"
#include "report/terminal/text_page.h"
#include "support/text.h"

namespace ciplan {
namespace {

std::string notes_cell(const PendingRelease& pending) {
  if (!pending.what.next || pending.what.next->notes.empty()) return "-";
  if (pending.has_notes == true) return "written";
  return concat(pending.has_notes ? "to write: " : "not fetched: ", pending.what.next->notes);
}

std::vector<Phrase> pending_row(const Map& map, const PendingRelease& pending) {
  const Releasable& what = pending.what;
  return {{map.packages[what.package].name},
          {what.line ? map.lines[*what.line].name : "-"},
          {what.last_tag.empty() ? "none" : concat(what.last_tag, pending.tag_is_elsewhere ? "*" : "")},
          {pending.commits ? std::to_string(*pending.commits) : "?"},
          {what.next ? what.next->version : "-"},
          {notes_cell(pending)}};
}

// Those that the table does not make plain.
void add_causes(TextPage& page, const Map& map, const PendingRelease& pending) {
  for (const ReleaseCause& cause : pending.causes) {
    if (cause.kind == ReleaseCause::Kind::source || cause.kind == ReleaseCause::Kind::unreleased) continue;
    page.line(concat(name_of(map, pending.what), ": ", cause.text), Tone::plain, 0);
  }
}

}  // namespace

std::string pending_table(const Map& map, const std::vector<PendingRelease>& pending) {
  if (pending.empty()) return "Nothing is waiting to be released.\n";
  TextPage::Rows rows = {{{"package"}, {"line"}, {"last tag"}, {"commits"}, {"next"}, {"notes"}}};
  for (const PendingRelease& one : pending) rows.push_back(pending_row(map, one));
  TextPage page(Screen{});
  page.table(rows);
  page.blank_line();
  for (const PendingRelease& one : pending) add_causes(page, map, one);
  std::string table = page.take();
  if (table.ends_with("\n\n")) table.pop_back();
  if (std::ranges::any_of(pending, &PendingRelease::tag_is_elsewhere))
    table += "\n* Not an ancestor of the head: the commits are those that the tag lacks.\n";
  return table;
}

std::string lines_listing(const Map& map) {
  if (map.lines.empty()) return "The map has no lines.\n";
  const Table<LineId, std::vector<UnitId>> units = units_by_line(map);
  TextPage page(Screen{});
  for (const LineId id : map.lines.ids()) {
    const Line& line = map.lines[id];
    page.blank_line();
    page.line(
        concat(line.name, ": ", name_of(line.status), line.series.empty() ? "" : ", series ", series_text(line.series)),
        Tone::plain, 0);
    for (const UnitId unit : units[id]) {
      const std::optional<std::string>& root = map.units[unit].root;
      page.line(concat(map.packages[map.units[unit].package].name, root ? concat(" in ", shown_root(*root)) : ""),
                Tone::plain, 2);
    }
    for (const Value& variable : line.vars)
      page.line(concat(variable.key, " = ", json_text(variable, JsonLayout::spaced)), Tone::plain, 2);
  }
  return page.take();
}

std::string drift_line(const Map& map, const DriftFinding& finding) {
  return concat(name_of(severity_of(finding)), ": ", drift_text(map, finding), '\n');
}

std::string drift_listing(const Map& map, const DriftReport& report) {
  if (report.findings.empty()) return report.base.empty() ? "No shared file differs.\n" : "No drift.\n";
  std::string listing;
  for (const DriftFinding& finding : report.findings) listing += drift_line(map, finding);
  std::vector<std::string> counts;
  for (const DriftSeverity severity : {DriftSeverity::error, DriftSeverity::warning, DriftSeverity::note}) {
    const auto count = static_cast<size_t>(std::ranges::count(report.findings, severity, severity_of));
    if (count != 0) counts.push_back(counted(count, name_of(severity)));
  }
  return concat(listing, '\n', join(counts, ", "), ".\n");
}

}  // namespace ciplan
