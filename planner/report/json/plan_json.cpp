#include "report/json/plan_json.h"

#include <algorithm>
#include <unordered_set>

#include "support/text.h"

namespace ciplan {
namespace {

// Whole chains would make the plan quadratic in the depth of the dependencies.
constexpr size_t chain_in_plan = 8;

void write_root(JsonWriter& json, const std::optional<std::string>& root) {
  json.key("root").string_or_null(root ? shown_root(*root) : "");
}

void write_line_name(JsonWriter& json, const Map& map, std::optional<LineId> line) {
  json.key("line").string_or_null(line ? map.lines[*line].name : "");
}

void write_fields(JsonWriter& json, const Fields& fields) {
  for (const Value& field : fields) json.key(field.key).value(field);
}

void write_task(JsonWriter& json, const Map& map, const Plan& plan, const PlannedTask& planned) {
  const Task& task = map.tasks[planned.task];
  const Unit& unit = map.units[task.unit];
  json.begin_one_line_object();
  json.key("id").string(task.id).key("package").string(map.packages[unit.package].name).key("task").string(task.name);
  write_line_name(json, map, unit.line);
  write_root(json, unit.root);
  json.key("action").string(name_of(planned.action));
  if (!planned.run_id.empty()) json.key("run_id").string(planned.run_id);
  if (!planned.passed_in.empty()) json.key("passed_in").strings(planned.passed_in);
  write_reason(json.key("reason"), map, plan, planned.reason, chain_in_plan);
  if (planned.fingerprint) json.key("fingerprint").string(to_hex(*planned.fingerprint));
  json.end_object();
}

void write_job(JsonWriter& json, const Map& map, JobPer per, const Job& job) {
  const Fields& columns = map.rows[job.row].columns;
  json.begin_one_line_object();
  if (std::ranges::none_of(columns, [](const Value& column) { return lowercase(column.key) == "name"; }))
    json.key("name").string(job.name);
  write_fields(json, columns);
  if (per == JobPer::task) {
    const TaskId task = job.tasks.front();
    json.key("package").string(map.package_of(task).name).key("task").string(map.tasks[task].name);
    write_root(json, map.unit_of(task).root);
    write_fields(json, map.package_of(task).vars);
  }
  if (job.line) {
    const Line& line = map.lines[*job.line];
    json.key("line").string(line.name).key("status").string(name_of(line.status));
    write_fields(json, line.vars);
  }
  json.key("tasks").begin_array();
  for (const TaskId task : job.tasks) json.string(map.tasks[task].id);
  json.end_array().key("packages").begin_array();
  std::unordered_set<uint32_t> listed;
  for (const TaskId task : job.tasks) {
    if (job.tasks.size() == 1 || listed.insert(map.unit_of(task).package.index).second)
      json.string(map.package_of(task).name);
  }
  json.end_array();
  if (job.shard != 0 || job.fingerprint) {
    json.key("ciplan").begin_object();
    if (job.shard != 0) json.key("shard").count(job.shard).key("shards").count(job.shards);
    if (job.fingerprint) json.key("fingerprint").string(to_hex(*job.fingerprint));
    json.end_object();
  }
  json.end_object();
}

// All that `ciplan gate` needs from the map, so that it needs no checkout.
void write_gate(JsonWriter& json, const Map& map, const Plan& plan) {
  json.begin_object().key("jobs").begin_one_line_object();
  for (const Matrix& matrix : map.matrices) json.key(matrix.name).strings(matrix.job_ids);
  json.end_object().key("max_age_days").count(map.receipt_days);
  if (plan.earned) {
    json.key("fingerprints").begin_object();
    for (const MatrixId matrix : map.matrices.ids()) {
      json.key(map.matrices[matrix].name).begin_array();
      for (const Digest& fingerprint : (*plan.earned)[matrix]) json.string(to_hex(fingerprint));
      json.end_array();
    }
    json.end_object();
  }
  json.end_object();
}

}  // namespace

void write_reason(JsonWriter& json, const Map& map, const Plan& plan, const Reason& reason, size_t longest_chain) {
  json.begin_one_line_object().key("kind").string(name_of(reason.kind)).key("text").string(reason.text);
  if (!reason.path.empty()) json.key("path").string(reason.path);
  if (!reason.through.empty()) json.key("through").string(reason.through);
  if (reason.rule.line != 0) json.key("rule").string(map.locate(reason.rule));
  if (reason.chain) json.key("chain").strings(chain_names(map, plan.chains, *reason.chain, longest_chain));
  json.end_object();
}

void write_matrices(JsonWriter& json, const Map& map, const Plan& plan) {
  json.begin_object();
  for (const MatrixId id : map.matrices.ids()) {
    json.key(map.matrices[id].name).begin_object().key("include").begin_array();
    for (const Job& job : plan.jobs[id]) write_job(json, map, map.matrices[id].per, job);
    json.end_array().end_object();
  }
  json.end_object();
}

void write_releases(JsonWriter& json, const Map& map, const Plan& plan) {
  json.begin_array();
  for (const Release& release : plan.releases) {
    json.begin_one_line_object().key("package").string(map.packages[release.package].name);
    write_line_name(json, map, release.line);
    write_root(json, release.root);
    json.key("tag").string(release.tag).key("version").string(release.version);
    json.key("prerelease").boolean(release.prerelease).key("latest").boolean(release.latest);
    json.key("notes").string_or_null(release.notes).end_object();
  }
  json.end_array();
}

std::string warning_text(const Problem& warning) {
  std::string place = warning.file;
  if (warning.place.line != 0) place += concat(':', warning.place.line);
  return concat(place, place.empty() ? "" : ": ", warning.message, warning.hint.empty() ? "" : "; ", warning.hint);
}

std::string plan_json(const Map& map, const Plan& plan) {
  JsonWriter json(JsonWriter::fully_indented);
  json.reserve(512 * (plan.tasks.size() + plan.job_count()));
  json.begin_object().key("version").integer(plan_format_version).key("mode").string(name_of(plan.mode));
  json.key("base").string_or_null(plan.base).key("head").string_or_null(plan.head);
  if (plan.full_reason) write_reason(json.key("reason"), map, plan, *plan.full_reason, chain_in_plan);
  json.key("tasks").begin_array();
  for (const PlannedTask& task : plan.tasks) write_task(json, map, plan, task);
  json.end_array();
  write_matrices(json.key("matrices"), map, plan);
  write_releases(json.key("releases"), map, plan);
  json.key("reduced").boolean(plan.reduced).key("warnings").begin_array();
  for (const Problem& warning : plan.warnings) json.string(warning_text(warning));
  json.end_array();
  write_gate(json.key("gate"), map, plan);
  return json.end_object().take() + '\n';
}

}  // namespace ciplan
