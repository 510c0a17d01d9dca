// Names and paths are never cut. On a narrow screen a reason first wraps in its column, and then goes below its row. If
// even the names and the tasks do not fit side by side, each package gets a short list.
#include "report/terminal/preview.h"

#include <algorithm>
#include <map>

#include "engine/explain/workload.h"
#include "report/deferred.h"
#include "report/figures.h"
#include "report/task_table.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr size_t most_preview_rows = 20;

// One unit, or several whose rows differ only in name.
struct PreviewRow {
  const TaskTable::Row* first;
  size_t others = 0;
};

Phrase cell_phrase(TaskTable::Cell cell) {
  using enum TaskTable::State;
  if (cell.state == skipped) return {"-", Tone::faint};
  return {concat(name_of(cell.state), cell.on_some_rows ? "*" : ""), cell.state == run ? Tone::green : Tone::cyan};
}

// Too many rows are first grouped, with changed packages at the top, so that a cut spares those.
std::vector<PreviewRow> group_rows(const TaskTable& table, size_t most) {
  std::vector<PreviewRow> rows;
  std::map<std::string, size_t> position;
  const bool crowded = table.rows.size() > most;
  for (const TaskTable::Row& row : table.rows) {
    std::string key = row.brief;
    for (const TaskTable::Cell cell : row.cells) key += '\n' + cell_phrase(cell).text;
    const auto [known, fresh] = position.try_emplace(std::move(key), rows.size());
    if (fresh || !crowded) {
      rows.push_back({&row});
    } else {
      ++rows[known->second].others;
    }
  }
  if (crowded) {
    std::ranges::stable_sort(rows, {}, [](const PreviewRow& row) {
      return std::pair(row.first->reason->kind != Reason::Kind::changed, !row.first->has(TaskTable::State::run));
    });
  }
  return rows;
}

class PreviewWriter {
 public:
  PreviewWriter(const Map& map, const Plan& plan, const Screen& screen)
      : map_(map), plan_(plan), table_(without_idle(make_task_table(map, plan))), page_(screen) {}

  std::string write(const Plan& everything, const std::string& subject) {
    page_.paragraph(subject, Tone::strong);
    add_cause();
    page_.blank_line();
    add_rows();
    page_.blank_line();
    add_totals(everything);
    add_notes();
    return page_.take();
  }

 private:
  void add_cause() {
    for (const Release& release : plan_.releases) {
      page_.paragraph(concat("Releases ", map_.packages[release.package].name, ' ', release.version,
                             release.line ? " on " + map_.lines[*release.line].name : "",
                             release.prerelease ? ", a prerelease." : "."));
    }
    if (plan_.mode != Mode::full) return;
    page_.paragraph(concat("Full plan: ", plan_.full_reason->text, '.'), Tone::yellow);
    if (plan_.forcing_paths.size() < 2) return;
    const std::vector<std::string> others(plan_.forcing_paths.begin() + 1, plan_.forcing_paths.end());
    page_.paragraph(concat("Also forced by ", join_some(others, page_.screen().limit(3)), '.'));
  }

  [[nodiscard]] std::string name_in(const PreviewRow& row) const {
    return concat(map_.units[row.first->unit].name, row.others == 0 ? "" : " +" + with_commas(row.others));
  }

  void add_rows() {
    const size_t most = page_.screen().limit(most_preview_rows);
    std::vector<PreviewRow> rows = group_rows(table_, most);
    if (rows.empty()) return;
    rows.resize(std::min(rows.size(), most));
    if (!add_grid(rows)) add_list(rows);
    size_t covered = 0;
    for (const PreviewRow& row : rows) covered += 1 + row.others;
    if (covered < table_.rows.size())
      page_.paragraph(concat("... and ", amount(table_.rows.size() - covered, "more package")));
    has_groups_ = covered > rows.size();
    is_cut_ = rows.size() < table_.rows.size();
  }

  // False, with nothing added, if the screen is too narrow for the names and the tasks.
  bool add_grid(const std::vector<PreviewRow>& rows) {
    TextPage::Rows grid = {{{"package", Tone::faint}}};
    std::vector<std::string> reasons = {"why"};
    for (const std::string& column : table_.columns) grid[0].push_back({column, Tone::faint});
    for (const PreviewRow& row : rows) {
      grid.push_back({{name_in(row)}});
      for (const TaskTable::Cell cell : row.first->cells) grid.back().push_back(cell_phrase(cell));
      reasons.push_back(row.first->brief);
    }
    if (!page_.fits(grid)) return false;
    // The reason for a full plan stands above the table.
    if (std::ranges::all_of(rows,
                            [](const PreviewRow& row) { return row.first->reason->kind == Reason::Kind::full; })) {
      page_.table(grid);
    } else {
      page_.table_with_texts(std::move(grid), reasons);
    }
    return true;
  }

  void add_list(const std::vector<PreviewRow>& rows) {
    for (const PreviewRow& row : rows) {
      const std::string heading = concat(name_in(row), ": ", row.first->brief);
      const bool fits_one_line = screen_width(heading) <= page_.screen().width;
      page_.line(fits_one_line ? heading : name_in(row) + ':', Tone::plain, 0);
      // Indented, so that a package which the reason names is not taken for the next row's.
      if (!fits_one_line) page_.paragraph(row.first->brief, Tone::plain, 2);
      std::map<TaskTable::State, std::vector<std::string>> tasks;
      for (size_t at = 0; at < table_.columns.size(); ++at) {
        const TaskTable::Cell cell = row.first->cells[at];
        if (cell.state != TaskTable::State::not_a_task && cell.state != TaskTable::State::skipped)
          tasks[cell.state].push_back(table_.columns[at] + (cell.on_some_rows ? "*" : ""));
      }
      for (const auto& [state, names] : tasks) {
        const Phrase label = cell_phrase({state});
        page_.item(label, join(names, ", "), 2, 2 + std::max<size_t>(5, label.text.size()) + TextPage::gap);
      }
    }
  }

  void add_totals(const Plan& everything) {
    const Workload planned = workload_of(map_, plan_);
    // With `unless`, a selective plan can be larger than the full one.
    const Workload all = everything.job_count() < planned.jobs ? planned : workload_of(map_, everything);
    if (planned.jobs == 0) {
      page_.paragraph(concat("Nothing to run: 0 of ", amount(all.jobs, "job"), '.'), Tone::strong);
      return;
    }
    std::string totals = concat(with_commas(planned.jobs), " of ", amount(all.jobs, "job"));
    if (all.runs != all.jobs) totals += concat(", ", with_commas(planned.runs), " of ", amount(all.runs, "task run"));
    if (has_costs(map_))
      totals += concat(", ", rounded_minutes(planned.minutes), " of ", rounded_minutes(all.minutes), " minutes");
    page_.paragraph(totals, Tone::strong);
    std::vector<std::string> matrices;
    for (const MatrixId matrix : map_.matrices.ids()) {
      if (plan_.jobs[matrix].empty()) continue;
      matrices.push_back(concat(map_.matrices[matrix].name, ' ', with_commas(plan_.jobs[matrix].size())));
    }
    page_.paragraph(concat("Jobs by matrix: ", join_some(matrices, page_.screen().limit(12))));
    if (const std::string deferred = deferred_sentence(map_, plan_); !deferred.empty())
      page_.paragraph(deferred, Tone::yellow);
  }

  void add_notes() {
    const auto note = [&](bool applies, std::string_view text) {
      if (applies) page_.paragraph(text, Tone::faint);
    };
    const auto runs_partly = [](const TaskTable::Row& row) {
      return std::ranges::any_of(row.cells, &TaskTable::Cell::on_some_rows);
    };
    const auto reuses = [](const TaskTable::Row& row) { return row.has(TaskTable::State::reuse); };
    note(std::ranges::any_of(table_.rows, runs_partly), "* runs on only some of its matrix rows.");
    note(has_groups_, "+N stands for N more packages with the same row.");
    note(is_cut_, "--long lists every package.");
    note(std::ranges::any_of(table_.rows, reuses),
         "Assumes a baseline: a passed run of the base has the artifacts to reuse.");
    note(!plan_.forcing_paths.empty(), "'ciplan explain PATH' shows why a path runs everything, and what to do.");
  }

  const Map& map_;
  const Plan& plan_;
  TaskTable table_;
  TextPage page_;
  bool has_groups_ = false;
  bool is_cut_ = false;
};

}  // namespace

std::string preview_text(const Map& map, const Plan& plan, const Plan& everything, const std::string& subject,
                         const Screen& screen) {
  return PreviewWriter(map, plan, screen).write(everything, subject);
}

}  // namespace ciplan
