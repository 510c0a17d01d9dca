#include <algorithm>

#include "report/terminal/explain_text.h"

#include "report/figures.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr size_t most_explained = 10;
constexpr size_t most_steps = 14;
constexpr size_t step_indent = 2;
constexpr size_t step_column = 11;

class ExplainWriter {
 public:
  ExplainWriter(const ExplainedPlan& explained, const Screen& screen)
      : map_(explained.map),
        plan_(explained.plan),
        explainer_(explained.map, explained.request, explained.plan, screen.limit(6)),
        page_(screen) {}

  std::string write(const std::string& subject, const std::vector<TaskId>& tasks) {
    page_.paragraph(subject, Tone::strong);
    if (tasks.empty()) {
      add_paths();
    } else {
      add_tasks(tasks);
    }
    return page_.take();
  }

 private:
  void add_step(std::string_view label, const std::string& text, Place place = {}) {
    page_.item({std::string(label), Tone::faint}, place.line == 0 ? text : concat(text, " (", map_.locate(place), ')'),
               step_indent, step_column);
  }

  void add_steps(const Steps& steps) {
    const size_t half = page_.screen().limit(most_steps) / 2;
    const size_t hidden = steps.size() / 2 > half ? steps.size() - (2 * half) : 0;
    for (size_t at = 0; at < steps.size(); ++at) {
      if (hidden != 0 && at == half) {
        add_step("...", concat(amount(hidden, "more step"), "; --long shows them"));
        at += hidden;
      }
      add_step(name_of(steps[at].kind), steps[at].text, steps[at].place);
      if (!steps[at].yaml.empty()) page_.line(steps[at].yaml, Tone::strong, step_column + 2);
    }
  }

  void add_section(std::string_view heading, const Steps& steps) {
    if (steps.empty()) return;
    page_.paragraph(heading);
    add_steps(steps);
  }

  void add_rest(size_t count, size_t shown, std::string_view noun) {
    if (shown >= count) return;
    page_.blank_line();
    page_.paragraph(concat("... and ", amount(count - shown, noun), "; --long shows them."));
  }

  void add_tasks(std::vector<TaskId> tasks) {
    const size_t most = page_.screen().limit(most_explained);
    if (tasks.size() > most) {
      Table<TaskId, bool> runs(map_.tasks.size());
      for (const PlannedTask& planned : plan_.tasks) runs[planned.task] = planned.action == Action::run;
      std::ranges::stable_partition(tasks, [&](TaskId task) -> bool { return runs[task]; });
    }
    for (size_t at = 0; at < std::min(most, tasks.size()); ++at) add_task(explainer_.explain(tasks[at]));
    add_rest(tasks.size(), most, "more task");
    if (plan_.forcing_paths.empty()) return;
    page_.blank_line();
    page_.paragraph(
        concat("The plan is full because of ", join_some(plan_.forcing_paths, page_.screen().limit(3)), '.'),
        Tone::yellow);
    add_steps(explainer_.advice());
  }

  void add_task(const TaskExplanation& explanation) {
    const std::string& id = map_.tasks[explanation.task].id;
    page_.blank_line();
    if (explanation.action == Action::run) {
      page_.paragraph(concat(id, " runs in ", amount(explanation.jobs.size(), "job"), '.'), Tone::green);
      add_steps(explanation.chain);
      add_step("jobs", join_some(explanation.jobs, page_.screen().limit(2)));
      add_steps(explanation.rows);
      return;
    }
    const std::string_view unselected =
        plan_.mode == Mode::release ? "the tag neither releases nor needs it" : "no changed path reaches it";
    std::string_view verb = explanation.action == Action::reuse ? " is reused: " : " does not run: ";
    if (explanation.action == Action::published) verb = " is taken as published: ";
    page_.paragraph(concat(id, verb, explanation.reason ? explanation.reason->text : unselected, '.'), Tone::cyan);
    if (explanation.reason && explanation.reason->kind == Reason::Kind::baseline)
      page_.paragraph("That assumes a baseline: a passed run of the base that has its artifacts.");
    add_section("These changes come close:", explanation.near_misses);
    add_section("It runs if:", explanation.triggers);
  }

  void add_paths() {
    std::vector<PathExplanation> groups = explainer_.group_paths();
    const size_t most = page_.screen().limit(most_explained);
    for (size_t at = 0; at < std::min(most, groups.size()); ++at) {
      explainer_.complete(groups[at]);
      add_group(groups[at]);
    }
    add_rest(groups.size(), most, "more group");
    if (groups.size() == 1 && groups[0].jobs == plan_.job_count()) return;
    page_.blank_line();
    if (groups.empty() && plan_.full_reason) page_.paragraph(concat("Full plan: ", plan_.full_reason->text, '.'));
    page_.paragraph(concat("In all: ", amount(plan_.job_count(), "job"), ". 'ciplan explain TASK' follows one task."));
  }

  void add_group(const PathExplanation& group) {
    std::vector<std::string> paths;
    for (const ChangedPath& changed : group.paths) paths.push_back(changed.path);
    page_.blank_line();
    const Tone tone = group.runs_everything ? Tone::yellow : Tone::green;
    page_.paragraph(join_some(paths, page_.screen().limit(1)), group.jobs == 0 ? Tone::cyan : tone);
    add_steps(group.steps);
    std::vector<std::string> ids;
    ids.reserve(group.tasks.size());
    for (const TaskId task : group.tasks) ids.push_back(map_.tasks[task].id);
    if (group.jobs != 0) {
      add_step("runs", concat(amount(group.jobs, "job"), ": ",
                              group.runs_everything ? "everything" : join_some(ids, page_.screen().limit(12))));
    } else {
      add_step("runs", "nothing");
    }
    add_steps(group.advice);
  }

  const Map& map_;
  const Plan& plan_;
  Explainer explainer_;
  TextPage page_;
};

}  // namespace

std::string explain_text(const ExplainedPlan& explained, const Screen& screen) {
  return ExplainWriter(explained, screen).write(explained.subject, explained.tasks);
}

}  // namespace ciplan
