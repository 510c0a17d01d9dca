#include "report/terminal/run_text.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "report/figures.h"

namespace ciplan {
namespace {

using run::Outcome;

// By Outcome.
constexpr std::array<std::string_view, 5> outcome_names = {"nothing to do", "no tests", "passed", "not run", "failed"};

Tone tone_of(Outcome outcome) {
  if (outcome == Outcome::passed) return Tone::green;
  return outcome == Outcome::failed ? Tone::yellow : Tone::faint;
}

std::string counts_text(const run::Results& results) {
  std::vector<std::string> counts;
  for (const auto& [outcome, words] : {std::pair{Outcome::failed, " failed"},
                                       {Outcome::not_run, " not run"},
                                       {Outcome::passed, " passed"},
                                       {Outcome::no_tests, " with no tests"},
                                       {Outcome::nothing_to_do, " with nothing to build"}}) {
    const auto count = static_cast<size_t>(std::ranges::count(results.items, outcome, &run::Result::outcome));
    if (count != 0) counts.push_back(with_commas(count) + words);
  }
  return counts.empty() ? "Nothing to run." : join(counts, ", ") + '.';
}

}  // namespace

std::string step_title(const run::Schedule& schedule, size_t step) {
  std::vector<std::string> names;
  for (const size_t item : schedule.steps[step].items)
    names.push_back(schedule.items[item].name);  // NOLINT(*-vector-operation)
  return printable(concat('[', step + 1, '/', schedule.steps.size(), "] ", join_some(names, 4)));
}

std::string shell_line(const ecosystems::Command& command) {
  std::vector<std::string> words;
  for (const auto& [name, value] : command.environment) {
    if (!value.empty() && value != "{}") words.push_back(concat(name, '=', shell_word(value)));
  }
  for (const std::string& word : run::words_of(command)) words.push_back(shell_word(word));
  if (command.directory.empty()) return join(words, " ");
  return concat("(cd ", shell_word("./" + command.directory), " && ", join(words, " "), ')');
}

std::string schedule_text(const run::Schedule& schedule) {
  std::string text;
  for (size_t index = 0; index < schedule.steps.size(); ++index) {
    const run::Step& step = schedule.steps[index];
    text += concat("# ", step_title(schedule, index), '\n',
                   step.unknown.empty() ? shell_line(step.command) : "false  # " + printable(step.unknown), '\n');
  }
  return text;
}

std::string results_text(const run::Schedule& schedule, const run::Results& results, const Screen& screen) {
  std::vector<size_t> shown;
  for (size_t index = 0; index < results.items.size(); ++index) {
    if (results.items[index].outcome != Outcome::nothing_to_do) shown.push_back(index);
  }
  // Failures come last, where a log ends.
  std::ranges::stable_sort(shown, {}, [&](size_t index) { return results.items[index].outcome; });
  TextPage::Rows rows;
  for (const size_t index : shown) {
    const run::Result& result = results.items[index];
    std::vector<Phrase>& row = rows.emplace_back();
    row = {{std::string(outcome_names.at(static_cast<size_t>(result.outcome))), tone_of(result.outcome)},
           {schedule.items[index].name}};
    if (result.seconds > 0 || !result.why.empty())
      row.push_back({result.seconds > 0 ? concat(std::lround(std::ceil(result.seconds)), " s") : "", Tone::faint});
    if (!result.why.empty()) row.push_back({result.why});
  }
  TextPage page(screen);
  page.table(rows, "llrl");
  page.blank_line();
  page.paragraph(counts_text(results), Tone::strong);
  if (results.signal != 0) page.paragraph(concat("Stopped by signal ", results.signal, '.'));
  return page.take();
}

std::string findings_text(const Map& map, const run::Findings& findings, const Screen& screen) {
  TextPage page(screen);
  if (findings.empty()) {
    page.paragraph("The trace is clean: each file that a task read would have selected it.");
    return page.take();
  }
  for (const auto& [reader, task, paths] : findings) {
    page.paragraph(concat(reader, " read ", amount(paths.size(), "file"), " that would not have selected it:"),
                   Tone::yellow);
    const size_t most = screen.limit(20);
    size_t listed = 0;
    for (auto path = paths.begin(); path != paths.end() && listed < most; ++path, ++listed)
      page.line(*path, Tone::plain, 2);
    if (listed < paths.size()) page.line(concat("and ", paths.size() - listed, " more (--long)"), Tone::faint, 2);
  }
  page.blank_line();
  page.paragraph(concat("Add this to ", map.is_default ? "the map that 'ciplan init' writes" : map.file_name, ':'));
  return concat(page.take(), '\n', run::lines_to_add(map, findings));
}

}  // namespace ciplan
