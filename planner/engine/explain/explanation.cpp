// A task that runs has a chain in the plan, from the changed unit to the task. Each link of it is put into words, after
// the changed path's own verdict. For a group of paths, a plan is made of its first path alone.
#include "engine/explain/explanation.h"

#include <algorithm>
#include <map>

#include "engine/explain/why_not.h"
#include "engine/plan/sample.h"
#include "support/text.h"

namespace ciplan {
namespace {

void append_steps(Steps& steps, const Steps& more) { steps.insert(steps.end(), more.begin(), more.end()); }

bool forces_everything(const Verdict& verdict) { return verdict.effect->kind == Effect::Kind::all; }

bool has_no_effect(const Verdict& verdict) { return verdict.effect->kind == Effect::Kind::none; }

// For a task that was selected, and then taken out.
Steps undoing(const Map& map, TaskId task, const Reason& reason) {
  const Reason::Kind kind = reason.kind;
  if (kind == Reason::Kind::event) {
    const Matrix& matrix = map.matrices[map.rows[map.tasks[task].rows.back()].matrix];
    std::vector<std::string> events;
    events.reserve(matrix.events.size());
    for (const Event event : matrix.events) events.emplace_back(name_of(event));
    return {{Step::Kind::cause, "the event is " + join(events, " or "), matrix.place}};
  }
  if (kind == Reason::Kind::setting) return {{Step::Kind::cause, "--set agrees with one of its rows"}};
  const Step forced = {Step::Kind::cause, concat("it is forced, by --force ", map.tasks[task].id, " or an override")};
  if (kind == Reason::Kind::condition)
    return {{Step::Kind::cause, "its conditions hold, or the plan is full", reason.rule}, forced};
  if (kind == Reason::Kind::skipped) return {{Step::Kind::cause, "it is not skipped"}, forced};
  return {{Step::Kind::cause, "no task in its 'unless' is selected on all its rows", map.tasks[task].place}, forced};
}

std::string why_in_sample(const SampleRule& rule, RowId row, const std::vector<std::string>& shown) {
  if (holds(rule.keep, row)) return "'keep' names it";
  return shown.empty() ? "a task runs on at least one row" : "no other of its rows shows " + join_some(shown, 3);
}

void add_reasons_of_sample(const Map& map, const Matrix& matrix, const Rows& all_samples,
                           std::map<RowId, std::string>& reasons) {
  Rows sample;
  std::ranges::set_intersection(all_samples, map.rows_before_split(matrix), std::back_inserter(sample));
  const std::vector<std::vector<std::string>> shown = shown_only_by(map, matrix, sample);
  for (size_t at = 0; at < sample.size(); ++at)
    reasons.try_emplace(sample[at], why_in_sample(*matrix.sample, sample[at], shown[at]));
}

// Why a task runs on some rows of a sampled matrix: a step for each row that runs, then for each that is deferred.
Steps row_steps(const Map& map, const PlannedTask& planned) {
  Steps steps;
  if (!planned.why_not_sampled.empty())
    steps.push_back({Step::Kind::row, concat("none is deferred, since ", planned.why_not_sampled)});
  const auto add = [&](RowId row, std::string_view fate, std::string_view why) {
    const Matrix& matrix = map.matrix_of(row);
    const std::string& label = map.rows[row].label;
    steps.push_back({Step::Kind::row, concat(matrix.name, label.empty() ? "" : concat(" (", label, ')'), fate, why),
                     matrix.sample ? matrix.sample->place : matrix.place});
  };
  std::map<RowId, std::string> reasons = planned.why_on_row;
  for (const RowId row : planned.sample) {
    if (!reasons.contains(row)) add_reasons_of_sample(map, map.matrix_of(row), planned.sample, reasons);
  }
  for (const RowId row : planned.rows) {
    if (const auto reason = reasons.find(row); reason != reasons.end()) add(row, " runs: ", reason->second);
  }
  for (const RowId row : planned.deferred) add(row, " is deferred: ", "the sample shows all its covered values");
  for (const std::string& run : planned.reused_from)
    steps.push_back({Step::Kind::row, "other rows that are needed come from the run " + run});
  return steps;
}

}  // namespace

Explainer::Explainer(const Map& map, const Request& request, const Plan& plan, size_t most)
    : map_(map),
      request_(request),
      plan_(plan),
      most_(most),
      classifier_(map),
      planned_(map.tasks.size()),
      dropped_(map.tasks.size()),
      jobs_(map.tasks.size()) {
  if (const auto* changed = std::get_if<ChangedPaths>(&request.scope)) changed_ = *changed;
  std::ranges::stable_sort(changed_, {}, &ChangedPath::path);
  for (const ChangedPath& path : changed_) {
    if (!path.through.empty()) links_.push_back(&path);
  }
  for (const PlannedTask& task : plan.tasks) planned_[task.task] = &task;
  for (const DroppedTask& task : plan.dropped) dropped_[task.task] = &task.reason;
  for (const std::vector<Job>& matrix : plan.jobs) {
    for (const Job& job : matrix) {
      for (const TaskId task : job.tasks) jobs_[task].push_back(&job);
    }
  }
}

TaskExplanation Explainer::explain(TaskId task) {
  TaskExplanation explanation = {task, std::nullopt, std::nullopt};
  if (const PlannedTask* planned = planned_[task]) {
    explanation.action = planned->action;
    explanation.reason = planned->reason;
  } else if (dropped_[task] != nullptr) {
    explanation.reason = *dropped_[task];
    explanation.triggers = undoing(map_, task, *dropped_[task]);
    return explanation;
  }
  if (explanation.action == Action::run) {
    explanation.chain = chain_steps(*explanation.reason);
    explanation.rows = row_steps(map_, *planned_[task]);
    for (const Job* job : jobs_[task]) explanation.jobs.push_back(job->name);
  } else if (plan_.mode != Mode::release) {
    explanation.near_misses = near_misses(map_, classifier_, task, changed_);
    explanation.triggers = triggers_of(map_, task, most_);
  }
  return explanation;
}

const ChangedPath& Explainer::changed_path(const std::string& path) const {
  return *std::ranges::lower_bound(changed_, path, {}, &ChangedPath::path);
}

// Of the path's verdicts, only the one that the reason came from.
Steps Explainer::path_steps(const Reason& reason, const ChainLink* first) {
  const std::optional<UnitId> owner = first == nullptr || first->task ? std::nullopt : std::optional(first->unit);
  const ChangedPath& changed = changed_path(reason.path);
  Steps steps = file_steps(changed);
  for (const Verdict& verdict : classifier_.classify(changed)) {
    const Effect::Kind effect = verdict.effect->kind;
    const Effect::Kind named = plan_.mode == Mode::full ? Effect::Kind::all : Effect::Kind::tasks;
    const bool fits = owner ? verdict.owner == owner && effect == Effect::Kind::classes : effect == named;
    if (is_for_changed_task(map_, verdict) && (first == nullptr || verdict.effect->tasks[0] != first->task)) continue;
    if (!fits || place_of(map_, verdict).line != reason.rule.line) continue;
    if (is_for_changed_task(map_, verdict)) {
      steps.push_back({Step::Kind::cause, std::string(verdict.cause)});
    } else {
      append_steps(steps, verdict_steps(map_, changed, {verdict}));
    }
    break;
  }
  return steps;
}

Steps Explainer::chain_steps(const Reason& reason) {
  std::vector<ChainId> links;
  for (std::optional<ChainId> link = reason.chain; link; link = plan_.chains[*link].previous) links.push_back(*link);
  std::ranges::reverse(links);
  const ChainLink* first = links.empty() ? nullptr : &plan_.chains[links[0]];
  Steps steps;
  if (!reason.path.empty()) {
    steps = path_steps(reason, first);
  } else if (first == nullptr) {
    steps.push_back({Step::Kind::cause, reason.text});
  } else if (const PlannedTask* start = planned_[*first->task]) {
    steps.push_back({Step::Kind::cause, concat(map_.tasks[start->task].id, " runs: ", start->reason.text)});
  }
  for (size_t at = 1; at < links.size(); ++at) add_link(links[at], steps);
  return steps;
}

void Explainer::add_link(ChainId id, Steps& steps) const {
  const ChainLink& link = plan_.chains[id];
  const ChainLink& before = plan_.chains[*link.previous];
  // An input may come from a dependency, or from a dependent.
  for (const auto& [user, used] : {std::pair(link.unit, before.unit), std::pair(before.unit, link.unit)}) {
    const Unit& unit = map_.units[user];
    const auto edge = std::ranges::find(unit.depends, used, &Dependency<UnitId>::on);
    if (before.task || user == used || edge == unit.depends.end()) continue;
    const std::string kind = edge->kind == DependencyKind::build ? "" : concat(" at ", name_of(edge->kind));
    steps.push_back({Step::Kind::depends,
                     concat(unit.name, " depends on ", map_.units[used].name, kind,
                            edge->kind == DependencyKind::test ? " time" : "",
                            edge->discovered != nullptr ? ", by " + edge->discovered->evidence.text() : ""),
                     edge->place});
    break;
  }
  if (!link.task) return;
  const Task& task = map_.tasks[*link.task];
  if (!before.task) {
    steps.push_back({Step::Kind::input,
                     concat(task.id, " reads these files of ", map_.units[plan_.chains[link.first].unit].name),
                     task.place});
    return;
  }
  const std::string& other = map_.tasks[*before.task].id;
  const PlannedTask* planned = planned_[*link.task];
  const Reason::Kind kind =
      planned != nullptr && planned->reason.chain == id ? planned->reason.kind : Reason::Kind::needs;
  const Place other_place = map_.tasks[*before.task].place;
  if (kind == Reason::Kind::with) {
    steps.push_back({Step::Kind::with, concat(task.id, " runs whenever ", other, " does"), other_place});
  } else if (kind == Reason::Kind::needed) {
    steps.push_back(
        {Step::Kind::needed, concat(other, " needs ", task.id, ", and no earlier run can supply it"), other_place});
  } else {
    steps.push_back({Step::Kind::needs, concat(task.id, " needs ", other, ", which is selected"), task.place});
  }
}

std::vector<PathExplanation> Explainer::group_paths() {
  std::vector<PathExplanation> groups;
  std::map<std::string, size_t> position;
  for (const ChangedPath& changed : changed_) {
    const std::vector<Verdict>& verdicts = classifier_.classify(changed);
    std::string key = changed.through.empty() ? "" : "link";
    for (const Verdict& verdict : verdicts) {
      key += concat(' ', static_cast<int>(verdict.kind), ':', verdict.owner.value_or(UnitId{UINT32_MAX}).index, ':',
                    verdict.rule.value_or(RuleId{UINT32_MAX}).index);
    }
    const auto [known, fresh] = position.try_emplace(std::move(key), groups.size());
    if (fresh) groups.push_back({.paths = {}, .runs_everything = std::ranges::any_of(verdicts, forces_everything)});
    groups[known->second].paths.push_back(changed);
  }
  std::ranges::stable_partition(groups, [&](const PathExplanation& group) {
    return !std::ranges::all_of(classifier_.classify(group.paths.front()), has_no_effect);
  });
  std::ranges::stable_partition(groups, &PathExplanation::runs_everything);
  return groups;
}

void Explainer::complete(PathExplanation& group) {
  const ChangedPath& first = group.paths.front();
  group.steps = verdict_steps(map_, first, classifier_.classify(first));
  if (!first.through.empty())
    group.steps.insert(group.steps.begin(), {Step::Kind::link, "it leads to " + first.through});
  std::vector<std::string> links;
  for (const ChangedPath* link : links_) {
    if (std::ranges::binary_search(group.paths, link->through, {}, &ChangedPath::path)) links.push_back(link->path);
  }
  if (!links.empty())
    group.steps.push_back({Step::Kind::link, concat("it also changes the link", links.size() == 1 ? " " : "s ",
                                                    join_some(links, most_))});
  group.advice = advice_for(first);
  const Plan alone = make_plan(map_, {.scope = ChangedPaths{first},
                                      .settings = request_.settings,
                                      .baseline_run = request_.baseline_run,
                                      .event = request_.event});
  for (const PlannedTask& task : alone.tasks) {
    if (task.action == Action::run) group.tasks.push_back(task.task);
  }
  group.jobs = alone.job_count();
}

Steps Explainer::advice() {
  return plan_.forcing_paths.empty() ? Steps() : advice_for(changed_path(plan_.forcing_paths.front()));
}

Steps Explainer::advice_for(const ChangedPath& changed) {
  const std::vector<Verdict>& verdicts = classifier_.classify(changed);
  const auto forcing = std::ranges::find_if(verdicts, forces_everything);
  return forcing == verdicts.end() ? Steps() : forcing_advice(map_, changed.path, *forcing);
}

}  // namespace ciplan
