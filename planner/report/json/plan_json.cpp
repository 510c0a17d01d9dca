#include "report/json/plan_json.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_set>

#include "formats/json_output.h"
#include "report/json/reason_json.h"
#include "support/text.h"

namespace ciplan {
namespace {

// Whole chains would make the plan quadratic in the depth of the dependencies.
constexpr size_t chain_in_plan = 8;

JsonDocument plan_document(JsonLayout layout) {
  return {"the plan", "use fewer tasks, rows or columns, or split the plan with --set", layout};
}

Json root_json(const std::optional<std::string>& root) { return root ? Json(shown_root(*root)) : Json(); }

Json line_json(const Map& map, std::optional<LineId> line) { return line ? Json(map.lines[*line].name) : Json(); }

Json package_json(const Map& map, TaskId task) {
  return map.is_repo_task(task) ? Json() : Json(map.package_of(task).name);
}

void add_fields(Json& json, const Fields& fields) {
  for (const Value& field : fields) add_member(json, field.key, json_of(field));
}

Json task_json(const Map& map, const Plan& plan, const PlannedTask& planned) {
  const Task& task = map.tasks[planned.task];
  const Unit& unit = map.units[task.unit];
  Json json;
  add_member(json, "id", task.id);
  add_member(json, "package", package_json(map, planned.task));
  add_member(json, "task", task.name);
  add_member(json, "line", line_json(map, unit.line));
  add_member(json, "root", root_json(unit.root));
  add_member(json, "action", name_of(planned.action));
  if (!planned.run_id.empty()) add_member(json, "run_id", planned.run_id);
  if (planned.run_id.empty() && !planned.reused_from.empty()) add_member(json, "reused_from", planned.reused_from);
  if (!planned.passed_in.empty()) add_member(json, "passed_in", planned.passed_in);
  if (!planned.deferred.empty()) add_member(json, "deferred", planned.deferred.size());
  add_member(json, "reason", reason_json(map, plan, planned.reason, chain_in_plan));
  if (planned.fingerprint) add_member(json, "fingerprint", to_hex(*planned.fingerprint));
  return json;
}

void add_job_tasks(Json& json, const Map& map, const Job& job) {
  Json::array_t tasks;
  Json::array_t packages;
  std::unordered_set<uint32_t> listed;
  for (const TaskId task : job.tasks) {
    tasks.emplace_back(map.tasks[task].id);
    if (map.is_repo_task(task)) continue;
    if (job.tasks.size() == 1 || listed.insert(map.unit_of(task).package.index).second)
      packages.emplace_back(map.package_of(task).name);
  }
  add_member(json, "tasks", std::move(tasks));
  add_member(json, "packages", std::move(packages));
}

// Adds `roots` and `names`, for a package manager, to a job's `ciplan` field: for each task name, a list in dependency
// order. `roots` is left out under `per: task`, where the job has `root`, and `names` unless discovery knows them all.
void add_job_packages(Json& own, const Map& map, JobPer per, const Job& job) {
  Json roots;
  Json names;
  bool knows_names = true;
  std::set<std::tuple<const Json*, std::string_view, std::string_view>> listed;  // Lines may share a root or a name.
  const auto add = [&](Json& lists, const std::string& task, std::string_view text) {
    if (listed.emplace(&lists, task, text).second) lists[task].push_back(text);
  };
  for (const TaskId task : job.tasks) {
    if (map.is_repo_task(task)) continue;
    const std::optional<std::string>& root = map.unit_of(task).root;
    if (root && per != JobPer::task) add(roots, map.tasks[task].name, shown_root(*root));
    const std::string& name = map.package_of(task).manager_name;
    knows_names = knows_names && !name.empty();
    if (knows_names) add(names, map.tasks[task].name, name);
  }
  if (!roots.is_null()) add_member(own, "roots", std::move(roots));
  if (knows_names && !names.is_null()) add_member(own, "names", std::move(names));
}

Json job_sources_json(const Map& map, const Plan& plan, const Job& job) {
  Json sources = Json::object();
  for (const ArtifactSource& source : job.sources) {
    Json json = {{"action", name_of(source.action)}};
    if (source.action == Action::run) add_member(json, "commit", text_or_null(plan.head));
    if (source.action == Action::reuse) {
      add_member(json, "run_id", source.run_id);
      add_member(json, "commit", text_or_null(source.is_baseline ? plan.base : source.commit));
    }
    add_member(sources, map.tasks[source.task].id, std::move(json));
  }
  return sources;
}

Json job_json(const Map& map, const Plan& plan, JobPer per, const Job& job, bool with_packages) {
  const Fields& columns = map.rows[job.row].columns;
  Json json;
  if (std::ranges::none_of(columns, [](const Value& column) { return lowercase(column.key) == "name"; }))
    add_member(json, "name", job.name);
  add_fields(json, columns);
  if (per == JobPer::task) {
    const TaskId task = job.tasks.front();
    add_member(json, "package", package_json(map, task));
    add_member(json, "task", map.tasks[task].name);
    add_member(json, "root", root_json(map.unit_of(task).root));
    add_fields(json, map.package_of(task).vars);
  }
  if (job.line) {
    const Line& line = map.lines[*job.line];
    add_member(json, "line", line.name);
    add_member(json, "status", name_of(line.status));
    add_fields(json, line.vars);
  }
  add_job_tasks(json, map, job);
  Json own;
  if (job.shard != 0) own = {{"shard", job.shard}, {"shards", job.shards}};
  if (job.fingerprint) add_member(own, "fingerprint", to_hex(*job.fingerprint));
  if (map.rows[job.row].needs) add_member(own, "sources", job_sources_json(map, plan, job));
  if (per == JobPer::workspace) {
    const WorkspaceJob& workspace = map.workspaces[map.unit_of(job.tasks.front()).workspace];
    add_member(own, "workspace", root_json(workspace.directory));
    add_member(own, "tools", workspace.tools);
  }
  if (with_packages) add_job_packages(own, map, per, job);
  if (!own.is_null()) add_member(json, "ciplan", std::move(own));
  return json;
}

Json release_json(const Map& map, const Release& release) {
  Json vars = Json::object();
  if (release.line) add_fields(vars, map.lines[*release.line].vars);
  Json json = {{"package", map.packages[release.package].name},
               {"line", line_json(map, release.line)},
               {"root", root_json(release.root)},
               {"tag", release.tag},
               {"version", release.version},
               {"prerelease", release.prerelease},
               {"latest", release.latest},
               {"notes", text_or_null(release.notes)},
               {"status", release.line ? Json(name_of(map.lines[*release.line].status)) : Json()},
               {"vars", std::move(vars)}};
  if (!release.notes_commit.empty()) add_member(json, "notes_commit", release.notes_commit);
  return json;
}

void add_matrices(JsonDocument& document, const Map& map, const Plan& plan, bool with_packages = true) {
  for (const MatrixId id : map.matrices.ids()) {
    const Matrix& matrix = map.matrices[id];
    document.open_object(matrix.name);
    document.add_list("include", plan.jobs[id],
                      [&](const Job& job) { return job_json(map, plan, matrix.per, job, with_packages); });
    document.close();
  }
}

void add_last_tasks(JsonDocument& document, const Map& map, const Plan& plan) {
  if (std::ranges::count(map.tasks, ReceiptUse::last, &Task::receipts) == 0 && !map.samples_on(Event::push)) return;
  const auto id_of = [&](TaskId task) { return map.tasks[task].id; };
  document.add("branch", text_or_null(plan.branch));
  document.open_object("last");
  for (const MatrixId id : map.matrices.ids()) {
    if (!plan.last_tasks[id].empty()) document.add_list(map.matrices[id].name, plan.last_tasks[id], id_of);
  }
  document.close();
  document.add_list("standing", plan.standing, id_of);
}

void add_deferred(JsonDocument& document, const Map& map, const Plan& plan) {
  Json counts = Json::object();
  Json deferred_to;
  for (const MatrixId id : map.matrices.ids()) {
    if (plan.deferred[id] == 0) continue;
    add_member(counts, map.matrices[id].name, plan.deferred[id]);
    Json events = Json::array();
    for (const Event event : map.matrices[id].events_deferred_to(*plan.event)) events.push_back(name_of(event));
    add_member(deferred_to, map.matrices[id].name, std::move(events));
  }
  document.add("deferred", std::move(counts));
  if (!deferred_to.is_null()) document.add("deferred_to", std::move(deferred_to));
}

void add_earned_receipts(JsonDocument& document, const Map& map, const Plan& plan) {
  Json counts = Json::object();
  document.open_object("fingerprints");
  for (const MatrixId id : map.matrices.ids()) {
    Json own = Json::array();
    document.open_list(map.matrices[id].name);
    for (const Job& job : plan.jobs[id]) {
      for (const Digest& fingerprint : job.earns) document.add({}, to_hex(fingerprint));
      own.push_back(job.earns.size());
    }
    document.close();
    add_member(counts, map.matrices[id].name, std::move(own));
  }
  document.close();
  document.add("fingerprints_by_job", std::move(counts));
}

// All that `ciplan gate` needs from the map, so that it needs no checkout.
void add_gate(JsonDocument& document, const Map& map, const Plan& plan) {
  Json jobs = Json::object();
  for (const Matrix& matrix : map.matrices) add_member(jobs, matrix.name, matrix.job_ids);
  document.add("jobs", std::move(jobs));
  document.add("max_age_days", map.receipt_days);
  if (!plan.faults.empty()) document.add("faults", plan.faults);
  add_last_tasks(document, map, plan);
  if (plan.has_fingerprints) add_earned_receipts(document, map, plan);
}

}  // namespace

std::string plan_json(const Map& map, const Plan& plan) {
  JsonDocument document = plan_document(JsonLayout::indented);
  document.add("version", plan_format_version);
  document.add("mode", name_of(plan.mode));
  document.add("event", plan.event ? Json(name_of(*plan.event)) : Json());
  document.add("base", text_or_null(plan.base));
  document.add("head", text_or_null(plan.head));
  if (plan.full_reason) document.add("reason", reason_json(map, plan, *plan.full_reason, chain_in_plan));
  document.add_list("tasks", plan.tasks, [&](const PlannedTask& task) { return task_json(map, plan, task); });
  document.open_object("matrices");
  add_matrices(document, map, plan);
  document.close();
  document.add_list("releases", plan.releases, [&](const Release& release) { return release_json(map, release); });
  add_deferred(document, map, plan);
  document.add("reduced", plan.reduced);
  document.add_list("warnings", plan.warnings, warning_text);
  document.open_object("gate");
  add_gate(document, map, plan);
  return document.finish();
}

std::string matrices_json(const Map& map, const Plan& plan) {
  const auto write = [&](bool with_packages) {
    JsonDocument document = plan_document(JsonLayout::compact);
    add_matrices(document, map, plan, with_packages);
    return document.finish();
  };
  // Roots and names must not take a plan past GitHub's limit on outputs.
  constexpr size_t most_with_packages = 400'000;
  std::string text = write(true);
  if (text.size() > most_with_packages) text = write(false);
  return text;
}

std::string releases_json(const Map& map, const Plan& plan) {
  Json releases = Json::array();
  for (const Release& release : plan.releases) releases.push_back(release_json(map, release));
  return json_text(std::move(releases));
}

std::string artifacts_json(const Map& map, const std::string& head, const std::vector<HeldArtifact>& artifacts) {
  JsonDocument document("the list of artifacts", "name fewer tasks");
  document.add("version", 1);
  document.add("head", head);
  document.add_list("artifacts", artifacts, [&](const HeldArtifact& artifact) -> Json {
    Json columns = Json::object();
    add_fields(columns, map.rows[artifact.row].columns);
    return {{"task", map.tasks[artifact.source.task].id},
            {"matrix", map.matrix_of(artifact.row).name},
            {"row", std::move(columns)},
            {"run_id", text_or_null(artifact.source.run_id)},
            {"commit", text_or_null(artifact.source.commit)}};
  });
  return document.finish();
}

std::string warning_text(const Problem& warning) {
  std::string place = warning.file;
  if (warning.place.line != 0) place += concat(':', warning.place.line);
  return concat(place, place.empty() ? "" : ": ", warning.message, warning.hint.empty() ? "" : "; ", warning.hint);
}

}  // namespace ciplan
