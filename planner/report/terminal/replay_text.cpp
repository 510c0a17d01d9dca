#include "report/terminal/replay_text.h"

#include <algorithm>

#include "report/figures.h"
#include "report/replay.h"
#include "support/text.h"

namespace ciplan {
namespace {

void add_mode_bars(TextPage& page, const Replay& replay) {
  const size_t cells = std::min<size_t>(40, page.screen().width - 28);
  const size_t total = replay.commits.size();
  TextPage::Rows rows;
  for (const ReplayMode mode : replay_modes) {
    const size_t count = replay.count(mode);
    const Tone tone = std::array{Tone::yellow, Tone::cyan, Tone::green}.at(static_cast<size_t>(mode));
    rows.push_back({{std::string(name_of(mode))},
                    {with_commas(count)},
                    {percent_of(static_cast<double>(count), static_cast<double>(total))},
                    {std::string(((cells * count) + total - 1) / total, '='), tone}});
  }
  page.table(rows, "lrr");
}

void add_measure_table(TextPage& page, const Map& map, const Replay& replay) {
  TextPage::Rows rows = {{{""}}};
  for (const std::string_view strategy : replay_strategies) rows[0].push_back({std::string(strategy), Tone::faint});
  const std::vector<ReplayMeasure> measures = replay_measures(map, replay);
  for (size_t at = 0; at < measures.size(); ++at) {
    const auto& [name, values] = measures[at];
    rows.push_back({{concat(at < overall_measures ? "" : "  ", cut_middle(name, page.screen().limit(24)))},
                    {rounded_minutes(values[0])}});
    for (const double value : {values[1], values[2]}) {
      const std::string share = percent_of(value, values[0]);
      rows.back().push_back(
          {concat(rounded_minutes(value), std::string(6 - std::min<size_t>(5, share.size()), ' '), share)});
    }
  }
  page.table(rows, "lrrr");
}

void add_forcing_table(TextPage& page, const Replay& replay) {
  if (replay.forcing_paths.empty()) return;
  const size_t shown = std::min(replay.forcing_paths.size(), page.screen().limit(10));
  TextPage::Rows rows = {{{"commits", Tone::faint}, {"alone", Tone::faint}, {"why", Tone::faint}}};
  for (size_t at = 0; at < shown; ++at) {
    const ForcingPath& forcing = replay.forcing_paths[at];
    rows.push_back({{with_commas(forcing.commits)}, {with_commas(forcing.alone)}, {forcing_cause(forcing)}});
  }
  size_t used = 0;
  for (const size_t width : column_widths(rows)) used += width + TextPage::gap;
  const size_t room = page.screen().limit(std::max(page.screen().width, used + 20) - used);
  rows[0].push_back({"path", Tone::faint});
  for (size_t at = 0; at < shown; ++at) rows[at + 1].push_back({cut_front(replay.forcing_paths[at].path, room)});
  page.paragraph("Paths that forced full runs", Tone::strong);
  page.table(rows, "rr");
  if (shown < replay.forcing_paths.size())
    page.paragraph(
        concat("... and ", amount(replay.forcing_paths.size() - shown, "more path"), "; --long lists them."));
  page.paragraph("Alone: no other path forced that run. 'ciplan explain PATH' shows what to do.", Tone::faint);
}

}  // namespace

std::string replay_text(const Map& map, const Replay& replay, const std::string& range, const Screen& screen) {
  TextPage page(screen);
  page.paragraph(concat(range, ": ", replay_span(replay)), Tone::strong);
  page.blank_line();
  add_mode_bars(page, replay);
  page.blank_line();
  add_measure_table(page, map, replay);
  page.blank_line();
  add_forcing_table(page, replay);
  page.blank_line();
  for (const std::string& note : replay_assumptions(map, replay)) page.paragraph(note, Tone::faint);
  return page.take();
}

}  // namespace ciplan
