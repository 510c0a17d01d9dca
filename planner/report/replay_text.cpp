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

std::vector<ReplayMeasure> replay_measures(const Map& map, const Replay& replay) {
  std::vector<ReplayMeasure> measures;
  const auto add = [&](const std::string& name, const auto& read) {
    const auto of = [&](const Workload& workload) { return static_cast<double>(std::invoke(read, workload)); };
    measures.push_back({name, {of(replay.everything), of(replay.by_diff), of(replay.by_receipts)}});
  };
  add("jobs", &Workload::jobs);
  add("minutes", &Workload::minutes);
  add("task runs", &Workload::runs);
  for (const std::string& name : map.task_names) {
    add(name, [&](const Workload& workload) { return workload.runs_of(name); });
    if (measures.back().values == std::array<double, 3>()) measures.pop_back();
  }
  return measures;
}

std::string replay_span(const Replay& replay) {
  const auto [first, last] = std::ranges::minmax_element(replay.commits, {}, &ReplayedCommit::time);
  const std::string from = calendar_date(first->time);
  const std::string to = calendar_date(last->time);
  return concat(amount(replay.commits.size(), "commit"), ", ", from, from == to ? "" : " to " + to);
}

std::string forcing_cause(const ForcingPath& forcing) {
  if (forcing.cause == ForcingPath::Cause::rule) return concat("rule, line ", forcing.place.line);
  return forcing.cause == ForcingPath::Cause::unowned ? "no owner" : "map or rows";
}

std::vector<std::string> replay_assumptions(const Map& map, const Replay& replay) {
  std::vector<std::string> notes = {"By diff: each commit against its first parent, whose artifacts can be reused.",
                                    concat("With receipts: everything, less what passed on the commits of the last ",
                                           amount(map.receipt_days, "day"), '.')};
  if (replay.starts_at_root) notes.emplace_back("The first commit has no parent, so all its files count as new.");
  if (std::ranges::all_of(map.tasks, [](const Task& task) { return task.cost == 1; }))
    notes.emplace_back("Every run counts as one minute: give the tasks a 'cost' for real figures.");
  return notes;
}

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
