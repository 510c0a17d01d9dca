#include "report/json/explain_json.h"

#include "formats/json_output.h"
#include "report/json/plan_json.h"
#include "report/json/reason_json.h"
#include "support/text.h"

namespace ciplan {
namespace {

// Each task has its whole chain, so together they grow with the square of the depth of the dependencies.
constexpr size_t most_explained_links = 1'000'000;
constexpr const char* explain_less = "name fewer tasks or paths, or leave out --json";

void check_chain_lengths(const ExplainedPlan& explained) {
  Table<TaskId, size_t> lengths(explained.map.tasks.size());
  for (const PlannedTask& planned : explained.plan.tasks) {
    if (planned.reason.chain) lengths[planned.task] = explained.plan.chains[*planned.reason.chain].length;
  }
  size_t links = 0;
  for (const TaskId task : explained.tasks) links += lengths[task];
  if (links <= most_explained_links) return;
  throw Error(Exit::bad_input,
              concat("the chains of these ", explained.tasks.size(), " tasks have ", links,
                     " links in all, past the limit of ", most_explained_links),
              explain_less);
}

void add_steps(JsonDocument& document, const Map& map, std::string_view key, const Steps& steps) {
  document.add_list(key, steps, [&](const Step& step) {
    Json json;
    add_member(json, "kind", name_of(step.kind));
    add_member(json, "text", step.text);
    add_member(json, "at", step.place.line == 0 ? Json() : Json(map.locate(step.place)));
    if (!step.yaml.empty()) add_member(json, "yaml", step.yaml);
    return json;
  });
}

void add_explained_task(JsonDocument& document, const Map& map, const Plan& plan, const TaskExplanation& explanation) {
  document.open_object();
  document.add("id", map.tasks[explanation.task].id);
  document.add("action", explanation.action ? name_of(*explanation.action) : "skipped");
  document.add("reason", explanation.reason ? reason_json(map, plan, *explanation.reason, SIZE_MAX) : Json());
  add_steps(document, map, "chain", explanation.chain);
  add_steps(document, map, "near_misses", explanation.near_misses);
  add_steps(document, map, "would_run_if", explanation.triggers);
  add_steps(document, map, "rows", explanation.rows);
  document.add_list("jobs", explanation.jobs);
  document.close();
}

void add_explained_paths(JsonDocument& document, const Map& map, const PathExplanation& group) {
  document.open_object();
  document.add_list("paths", group.paths, [](const ChangedPath& changed) { return changed.path; });
  add_steps(document, map, "chain", group.steps);
  document.add("runs_everything", group.runs_everything);
  document.add_list("tasks", group.tasks, [&](TaskId task) { return map.tasks[task].id; });
  document.add("job_count", group.jobs);
  add_steps(document, map, "advice", group.advice);
  document.close();
}

}  // namespace

std::string explain_json(const ExplainedPlan& explained) {
  check_chain_lengths(explained);
  const Map& map = explained.map;
  const Plan& plan = explained.plan;
  Explainer explainer(map, explained.request, plan, SIZE_MAX);
  JsonDocument document("the explanation", explain_less);
  document.add("version", 1);
  document.add("mode", name_of(plan.mode));
  document.add("base", text_or_null(plan.base));
  document.add("job_count", plan.job_count());
  document.add_list("forcing_paths", plan.forcing_paths);
  add_steps(document, map, "advice", explainer.advice());
  document.open_list("tasks");
  for (const TaskId task : explained.tasks) add_explained_task(document, map, plan, explainer.explain(task));
  document.close();
  document.open_list("paths");
  for (PathExplanation& listed : explained.tasks.empty() ? explainer.group_paths() : std::vector<PathExplanation>()) {
    PathExplanation group = std::move(listed);  // So that its tasks are freed before the next is completed.
    explainer.complete(group);
    add_explained_paths(document, map, group);
  }
  document.close();
  document.add_list("warnings", plan.warnings, warning_text);
  return document.finish();
}

}  // namespace ciplan
