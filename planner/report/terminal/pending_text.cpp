#include "report/terminal/pending_text.h"

#include <algorithm>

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

}  // namespace ciplan
