#include "report/json/explain_json.h"

#include "report/json/plan_json.h"

namespace ciplan {
namespace {

void write_steps(JsonWriter& json, const Map& map, std::string_view key, const Steps& steps) {
  json.key(key).begin_array();
  for (const Step& step : steps) {
    json.begin_one_line_object().key("kind").string(name_of(step.kind)).key("text").string(step.text);
    json.key("at").string_or_null(step.place.line == 0 ? "" : map.locate(step.place));
    if (!step.yaml.empty()) json.key("yaml").string(step.yaml);
    json.end_object();
  }
  json.end_array();
}

void write_explained_task(JsonWriter& json, const Map& map, const Plan& plan, const TaskExplanation& explanation) {
  json.begin_object().key("id").string(map.tasks[explanation.task].id);
  json.key("action").string(explanation.action ? name_of(*explanation.action) : "skipped").key("reason");
  if (explanation.reason) {
    write_reason(json, map, plan, *explanation.reason, SIZE_MAX);
  } else {
    json.null();
  }
  write_steps(json, map, "chain", explanation.chain);
  write_steps(json, map, "near_misses", explanation.near_misses);
  write_steps(json, map, "would_run_if", explanation.triggers);
  json.key("jobs").strings(explanation.jobs).end_object();
}

void write_explained_paths(JsonWriter& json, const Map& map, const PathExplanation& group) {
  json.begin_object().key("paths").begin_array();
  for (const ChangedPath& changed : group.paths) json.string(changed.path);
  json.end_array();
  write_steps(json, map, "chain", group.steps);
  json.key("runs_everything").boolean(group.runs_everything).key("tasks").begin_array();
  for (const TaskId task : group.tasks) json.string(map.tasks[task].id);
  json.end_array().key("job_count").count(group.jobs);
  write_steps(json, map, "advice", group.advice);
  json.end_object();
}

}  // namespace

std::string explain_json(const ExplainedPlan& explained) {
  const Map& map = explained.map;
  const Plan& plan = explained.plan;
  Explainer explainer(map, explained.request, plan, SIZE_MAX);
  JsonWriter json(JsonWriter::fully_indented);
  json.begin_object().key("version").integer(1).key("mode").string(name_of(plan.mode));
  json.key("base").string_or_null(plan.base).key("job_count").count(plan.job_count());
  json.key("forcing_paths").strings(plan.forcing_paths);
  write_steps(json, map, "advice", explainer.advice());
  json.key("tasks").begin_array();
  for (const TaskId task : explained.tasks) write_explained_task(json, map, plan, explainer.explain(task));
  json.end_array().key("paths").begin_array();
  for (PathExplanation& group : explained.tasks.empty() ? explainer.group_paths() : std::vector<PathExplanation>()) {
    explainer.complete(group);
    write_explained_paths(json, map, group);
  }
  json.end_array().key("warnings").begin_array();
  for (const Problem& warning : plan.warnings) json.string(warning_text(warning));
  return json.end_array().end_object().take() + '\n';
}

}  // namespace ciplan
