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

// "1,234   56%", with the second part in a column of its own.
Phrase figure_beside(double value, const std::string& remark) {
  return {concat(rounded_minutes(value), std::string(6 - std::min<size_t>(5, remark.size()), ' '), remark)};
}

void add_more_note(TextPage& page, size_t total, size_t shown, std::string_view noun) {
  if (shown < total)
    page.paragraph(concat("... and ", amount(total - shown, concat("more ", noun)), "; --long lists them."));
}

// `cells_of` gives a measure's figures. A map may have hundreds of matrices, so only the first parts are listed.
void add_measure_table(TextPage& page, const std::vector<std::string_view>& headings,
                       const std::vector<ReplayMeasure>& measures, const auto& cells_of) {
  TextPage::Rows rows = {{{""}}};
  for (const std::string_view heading : headings) rows[0].push_back({std::string(heading), Tone::faint});
  size_t parts = 0;
  for (const auto& [name, values, is_part] : measures) {
    parts = is_part ? parts + 1 : 0;
    if (parts > page.screen().limit(12)) continue;
    rows.push_back(cells_of(values));
    rows.back().insert(rows.back().begin(), {concat(is_part ? "  " : "", name)});
  }
  page.table(rows, "lrrrr");
  add_more_note(page, measures.size(), rows.size() - 1, "line");
}

std::vector<Phrase> headings_row(std::initializer_list<std::string_view> headings) {
  std::vector<Phrase> row;
  row.reserve(headings.size());
  for (const std::string_view heading : headings) row.push_back({std::string(heading), Tone::faint});
  return row;
}

void add_cost_tables(TextPage& page, const Replay& replay) {
  if (replay.costs.rules.empty()) return;
  page.blank_line();
  page.paragraph("What costs most, by diff", Tone::strong);
  for (const CostTable& table : cost_tables(replay)) {
    TextPage::Rows rows = {headings_row({leading_unit(replay), "share", "commits"})};
    std::vector<std::string> names = {std::string(table.by)};
    const double total = total_cost(replay, table);
    for (const auto& [name, cost] : table.ranking) {
      if (rows.size() > page.screen().limit(5)) break;
      const double figure = leading_figure(replay, cost);
      rows.push_back({{rounded_minutes(figure)}, {percent_of(figure, total)}, {with_commas(cost.commits)}});
      names.push_back(name);
    }
    page.table_with_texts(std::move(rows), names, "rrr");
    page.blank_line();
  }
}

void add_savings(TextPage& page, const Map& map, const Tuning& tuning) {
  if (tuning.savings.empty()) return;
  page.blank_line();
  page.paragraph("What to change", Tone::strong);
  const size_t shown = std::min(tuning.savings.size(), page.screen().limit(4));
  for (size_t at = 0; at < shown; ++at) {
    page.paragraph(saving_sentence(tuning.replay, tuning.savings[at]));
    for (const std::string& line : edit_lines(map, tuning.savings[at].edit)) page.line(line, Tone::cyan, 2);
  }
  add_more_note(page, tuning.savings.size(), shown, "change");
}

void add_forcing_table(TextPage& page, const Replay& replay) {
  if (replay.forcing_paths.empty()) return;
  TextPage::Rows rows = {headings_row({"commits", "alone", "why"})};
  std::vector<std::string> paths = {"path"};
  for (const ForcingPath& forcing : replay.forcing_paths) {
    rows.push_back({{with_commas(forcing.commits)}, {with_commas(forcing.alone)}, {forcing_cause(forcing)}});
    paths.push_back(forcing.path);
  }
  page.blank_line();
  page.paragraph("Paths that forced full runs", Tone::strong);
  page.table_with_texts(std::move(rows), paths, "rr");
  page.paragraph("Alone: no other path forced that run. 'ciplan explain PATH' shows what to do.", Tone::faint);
}

void add_comparison(TextPage& page, const Map& map, const Replay& replay, const Comparison& comparison) {
  page.blank_line();
  page.paragraph("Compared with " + comparison.file_name, Tone::strong);
  add_measure_table(page, {"by diff", "second map", "with receipts", "second map"},
                    compared_measures(replay, comparison.replay), [](const std::vector<double>& values) {
                      return std::vector<Phrase>{{rounded_minutes(values[0])},
                                                 figure_beside(values[1], change_between(values[0], values[1])),
                                                 {rounded_minutes(values[2])},
                                                 figure_beside(values[3], change_between(values[2], values[3]))};
                    });
  page.blank_line();
  page.paragraph(skips_sentence(map, comparison), comparison.skips.empty() ? Tone::green : Tone::yellow);
  const size_t shown = std::min(comparison.skips.size(), page.screen().limit(10));
  for (size_t back = 1; back <= shown; ++back) {
    const Comparison::Skip& skip = comparison.skips[comparison.skips.size() - back];
    const ReplayedCommit& commit = replay.commits[skip.commit];
    page.line(concat(commit.id.substr(0, 7), "  ", shorten(commit.subject, page.screen().width - 11)), Tone::plain, 2);
    page.paragraph(join_some(skip.tasks, page.screen().limit(3)), Tone::faint, 11);
  }
  add_more_note(page, comparison.skips.size(), shown, "commit");
}

}  // namespace

std::string replay_text(const Map& map, const Tuning& tuning, const std::string& range, const Screen& screen) {
  const Replay& replay = tuning.replay;
  TextPage page(screen);
  page.paragraph(concat(range, ": ", replay_span(replay)), Tone::strong);
  page.blank_line();
  add_mode_bars(page, replay);
  page.blank_line();
  add_measure_table(page, {replay_strategies.begin(), replay_strategies.end()}, replay_measures(replay),
                    [](const std::vector<double>& values) {
                      return std::vector<Phrase>{{rounded_minutes(values[0])},
                                                 figure_beside(values[1], percent_of(values[1], values[0])),
                                                 figure_beside(values[2], percent_of(values[2], values[0]))};
                    });
  add_cost_tables(page, replay);
  add_savings(page, map, tuning);
  if (screen.in_full) add_forcing_table(page, replay);
  if (tuning.comparison) add_comparison(page, map, replay, *tuning.comparison);
  page.blank_line();
  for (const std::string& note : replay_assumptions(map, tuning)) page.paragraph(note, Tone::faint);
  return page.take();
}

}  // namespace ciplan
