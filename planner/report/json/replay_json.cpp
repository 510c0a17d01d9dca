#include "report/json/replay_json.h"

#include "formats/json_writer.h"
#include "report/replay.h"

namespace ciplan {
namespace {

void write_workload(JsonWriter& json, const Map& map, std::string_view key, const Workload& workload) {
  json.key(key).begin_one_line_object().key("jobs").count(workload.jobs).key("minutes").decimal(workload.minutes);
  json.key("runs").count(workload.runs).key("runs_by_task").begin_object();
  for (const std::string& name : map.task_names) json.key(name).count(workload.runs_of(name));
  json.end_object().end_object();
}

}  // namespace

std::string replay_json(const Map& map, const Replay& replay, const std::string& range) {
  JsonWriter json(JsonWriter::fully_indented);
  json.begin_object().key("version").integer(1).key("range").string(range);
  json.key("commit_count").count(replay.commits.size()).key("modes").begin_one_line_object();
  for (const ReplayMode mode : replay_modes) json.key(name_of(mode)).count(replay.count(mode));
  json.end_object();
  write_workload(json, map, "everything", replay.everything);
  write_workload(json, map, "by_diff", replay.by_diff);
  write_workload(json, map, "with_receipts", replay.by_receipts);
  json.key("forcing_paths").begin_array();
  for (const ForcingPath& forcing : replay.forcing_paths) {
    json.begin_one_line_object().key("path").string(forcing.path).key("commits").count(forcing.commits);
    json.key("alone").count(forcing.alone).key("cause").string(name_of(forcing.cause));
    json.key("rule").string_or_null(forcing.place.line == 0 ? "" : map.locate(forcing.place)).end_object();
  }
  json.end_array().key("commits").begin_array();
  for (const ReplayedCommit& commit : replay.commits) {
    json.begin_one_line_object().key("id").string(commit.id).key("time").integer(commit.time);
    json.key("subject").string(commit.subject).key("mode").string(name_of(commit.mode));
    write_workload(json, map, "by_diff", commit.by_diff);
    write_workload(json, map, "with_receipts", commit.by_receipts);
    json.end_object();
  }
  return json.end_array().end_object().take() + '\n';
}

}  // namespace ciplan
