#include "engine/explain/why_rows.h"

#include <algorithm>

#include "engine/plan/sample.h"
#include "support/text.h"

namespace ciplan {
namespace {

std::string why_in_sample(const SampleRule& rule, RowId row, const std::vector<std::string>& shown) {
  if (holds(rule.keep, row)) return "'keep' names it";
  return shown.empty() ? "a task runs on at least one row" : "no other of its rows shows " + join_some(shown, 3);
}

}  // namespace

Steps row_steps(const Map& map, const PlannedTask& planned) {
  if (!planned.why_not_sampled.empty())
    return {{Step::Kind::row, concat("none is deferred, since ", planned.why_not_sampled)}};
  Steps steps;
  const auto add = [&](RowId row, std::string_view fate, std::string_view why) {
    const Matrix& matrix = map.matrices[map.rows[row].matrix];
    const std::string& label = map.rows[row].label;
    steps.push_back({Step::Kind::row, concat(matrix.name, label.empty() ? "" : concat(" (", label, ')'), fate, why),
                     matrix.sample->place});
  };
  for (const Matrix& matrix : map.matrices) {
    Rows sample;
    std::ranges::set_intersection(planned.sample, matrix.rows, std::back_inserter(sample));
    if (sample.empty()) continue;
    const std::vector<std::vector<std::string>> shown = shown_only_by(map, matrix, sample);
    for (const RowId row : planned.rows) {
      if (!holds(matrix.rows, row)) continue;
      const auto at = static_cast<size_t>(std::ranges::lower_bound(sample, row) - sample.begin());
      add(row,
          " runs: ", holds(sample, row) ? why_in_sample(*matrix.sample, row, shown[at]) : "a rule's 'where' names it");
    }
  }
  for (const RowId row : planned.deferred) add(row, " is deferred: ", "the sample shows all its covered values");
  return steps;
}

}  // namespace ciplan
