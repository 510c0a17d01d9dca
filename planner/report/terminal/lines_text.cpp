#include "report/terminal/lines_text.h"

#include "engine/release/line_roots.h"
#include "formats/json.h"
#include "report/terminal/text_page.h"
#include "support/text.h"

namespace ciplan {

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

}  // namespace ciplan
