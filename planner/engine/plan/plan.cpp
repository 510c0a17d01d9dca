#include "engine/plan/plan.h"

#include <algorithm>
#include <array>

#include "engine/plan/artifact_runs.h"
#include "engine/plan/draft.h"
#include "engine/plan/selection.h"
#include "support/text.h"

namespace ciplan {
namespace {

Selection select_released(const Map& map, const std::vector<Release>& releases) {
  Selection selection{Table<TaskId, Selection::Entry>(map.tasks.size())};
  for (const Release& release : releases) {
    const Package& package = map.packages[release.package];
    if (!package.release->runs_all) continue;
    selection = select_everything(map, {Reason::Kind::release, concat("the tag ", release.tag, " releases ",
                                                                      package.name, ", which runs everything")});
    break;
  }
  for (const Release& release : releases) {
    for (const UnitId unit : release.units) {
      const Reason reason{Reason::Kind::release, concat("the tag ", release.tag, " releases ", map.units[unit].name)};
      for (const TaskId task : map.units[unit].tasks) selection.tasks[task] = {true, map.tasks[task].rows, reason};
    }
  }
  return selection;
}

constexpr std::string_view map_may_have_changed = "the map, or a file that it reads, may have changed";

void note_change(Draft& draft, const ChangedPaths& changed, const Selection& selection) {
  draft.changed = &changed;
  if (selection.own_file_changed) draft.why_not_sampled = map_may_have_changed;
  draft.rules_on_some_rows = selection.rules_on_some_rows;
}

// A push selects everything, but its sample must still keep the rows that its change concerns.
void note_change_since_last_run(Draft& draft) {
  const Request& request = draft.request;
  try {
    if (request.since_last_run)
      note_change(draft, *request.since_last_run,
                  select_by_change(draft.map, *request.since_last_run, request.settings));
  } catch (const Error&) {
    draft.changed = nullptr;  // The map says `unowned: error`.
  }
  if (draft.changed == nullptr && request.event == Event::push)
    draft.why_not_sampled = "what this push changed is not known";
}

void select(Draft& draft) {
  const Map& map = draft.map;
  Plan& plan = draft.plan;
  Selection selection;
  if (const auto* changed = std::get_if<ChangedPaths>(&draft.request.scope)) {
    selection = select_by_change(map, *changed, draft.request.settings);
    note_change(draft, *changed, selection);
  } else if (const auto* everything = std::get_if<Everything>(&draft.request.scope)) {
    selection = select_everything(map, {Reason::Kind::full, everything->because});
    note_change_since_last_run(draft);
    if (everything->is_change_unknown) draft.why_not_sampled = map_may_have_changed;
  } else {
    plan.releases = std::get<std::vector<Release>>(draft.request.scope);
    selection = select_released(map, plan.releases);
  }
  plan.mode = selection.full ? Mode::full : Mode::selective;
  if (!plan.releases.empty()) plan.mode = Mode::release;
  plan.event = plan.releases.empty() ? draft.request.event : Event::release;
  plan.full_reason = std::move(selection.full);
  plan.forcing_paths = std::move(selection.forcing_paths);
  draft.budget = selection.budget;
  plan.chains = std::move(selection.chains);
  plan.warnings = map.warnings_given(draft.request.settings);
  plan.warnings.insert(plan.warnings.end(), selection.warnings.begin(), selection.warnings.end());
  draft.tasks.reserve(map.tasks.size());
  for (const TaskId task : map.tasks.ids()) {
    Selection::Entry& entry = selection.tasks[task];
    draft.tasks.add({.stale = entry.stale, .rows = std::move(entry.rows), .reason = std::move(entry.reason)});
  }
}

void list_tasks(Draft& draft) {
  draft.plan.tasks.reserve(draft.map.tasks.size());
  for (const TaskId task : draft.map.task_order) {
    Decision& decision = draft.tasks[task];
    if (!decision.runs() && !decision.instead) {
      if (decision.dropped) draft.plan.dropped.push_back({task, std::move(*decision.dropped)});
      continue;
    }
    std::vector<std::string> passed_in = runs_passed_in(draft, task);
    PlannedTask& planned = draft.plan.tasks.emplace_back(
        PlannedTask{task, decision.instead.value_or(Action::run), std::move(decision.reason), std::move(decision.rows),
                    std::move(decision.run_id), std::move(passed_in)});
    planned.sample = std::move(decision.sample);
    planned.deferred = std::move(decision.deferred);
    planned.why_not_sampled = decision.why_not_sampled;
    planned.why_on_row = std::move(decision.why_on_row);
    planned.reused_from = std::move(decision.reused_from);
    if (draft.request.fingerprints != nullptr) planned.fingerprint = draft.request.fingerprints->of(task);
  }
}

}  // namespace

bool Request::is_proposal() const {
  if (!event) return std::holds_alternative<ChangedPaths>(scope);
  return event == Event::pull_request || event == Event::merge_group;
}

size_t Plan::job_count() const {
  size_t count = 0;
  for (const std::vector<Job>& matrix : jobs) count += matrix.size();
  return count;
}

Rows Draft::needed_rows(TaskId task, std::optional<FilterId> filter) const {
  Rows rows;
  std::ranges::copy_if(map.tasks[task].rows, std::back_inserter(rows),
                       [&](RowId row) { return map.takes(filter, row); });
  const auto is_left_out = [&](RowId row) { return !row_allowed[row]; };
  if (!std::ranges::all_of(rows, is_left_out)) std::erase_if(rows, is_left_out);
  return rows;
}

Plan make_plan(const Map& map, const Request& request) {
  Draft draft{map, request};
  select(draft);
  apply_conditions(draft);
  apply_settings(draft);
  apply_event(draft);
  apply_unless(draft);
  apply_overrides(draft);
  defer_rows(draft);
  drop_passed(draft);
  provide_artifacts(draft);
  report_skips(draft);
  count_deferred(draft);
  make_jobs(draft);
  list_earned_receipts(draft);
  list_last_tasks(draft);
  list_tasks(draft);
  return std::move(draft.plan);
}

Plan plan_everything(const Map& map, const Settings& settings, std::optional<Event> event) {
  return make_plan(
      map, {.scope = Everything{.because = "", .is_change_unknown = true}, .settings = settings, .event = event});
}

std::vector<HeldArtifact> find_artifacts(const Map& map, Request request, const std::vector<TaskId>& tasks) {
  request.scope = ChangedPaths();
  request.event.reset();
  Draft draft{map, request};
  select(draft);
  apply_settings(draft);
  drop_passed(draft);
  ArtifactRuns runs(draft);
  std::vector<HeldArtifact> artifacts;
  for (const TaskId task : tasks) {
    for (const RowId row : map.tasks[task].rows) {
      if (draft.row_allowed[row])
        artifacts.push_back({row, runs.source_of(task, {row}).value_or(ArtifactSource{task})});
    }
  }
  return artifacts;
}

void add_overrides(const Map& map, const std::vector<std::string>& labels, std::string_view title, Request& request) {
  for (const Override& entry : map.overrides) {
    const bool by_label = entry.trigger == Override::Trigger::label;
    // GitHub's labels are the same in any letter case.
    const auto is_the_label = [&](const std::string& label) { return lowercase(label) == lowercase(entry.text); };
    if (by_label ? std::ranges::none_of(labels, is_the_label) : title.find(entry.text) == std::string_view::npos)
      continue;
    const std::string source =
        by_label ? "the label " + in_quotes(entry.text) : in_quotes(entry.text) + " in the title";
    if (!entry.force.empty()) request.force.push_back({entry.force, source});
    if (!entry.skip.empty()) request.skip.push_back({entry.skip, source});
  }
}

std::string_view name_of(Mode mode) {
  return std::array<std::string_view, 3>{"selective", "full", "release"}.at(static_cast<size_t>(mode));
}

std::string_view name_of(Action action) {
  return std::array<std::string_view, 4>{"run", "reuse", "published", "passed"}.at(static_cast<size_t>(action));
}

}  // namespace ciplan
