#include "report/json/release_json.h"

#include "report/json/plan_json.h"

namespace ciplan {
namespace {

void write_drift_lines(JsonWriter& json, const Map& map, const std::vector<LineId>& lines) {
  json.begin_array();
  for (const LineId line : lines) json.string(map.lines[line].name);
  json.end_array();
}

void write_pending(JsonWriter& json, const Map& map, const PendingRelease& pending) {
  const Releasable& what = pending.what;
  json.begin_one_line_object().key("package").string(map.packages[what.package].name);
  json.key("line").string_or_null(what.line ? map.lines[*what.line].name : "");
  json.key("last_tag").string_or_null(what.last_tag).key("tag_is_elsewhere").boolean(pending.tag_is_elsewhere);
  pending.commits ? json.key("commits").count(*pending.commits) : json.key("commits").null();
  const Release next = what.next.value_or(Release());
  json.key("next").string_or_null(next.version).key("next_tag").string_or_null(next.tag);
  json.key("released_with").begin_array();
  for (const PackageId other : what.released_with) json.string(map.packages[other].name);
  json.end_array().key("notes").string_or_null(next.notes).key("has_notes");
  pending.has_notes ? json.boolean(*pending.has_notes) : json.null();
  json.end_object();
}

}  // namespace

std::string drift_json(const Map& map, const DriftReport& report) {
  JsonWriter json(JsonWriter::fully_indented);
  json.begin_object().key("version").integer(1).key("base").string_or_null(report.base).key("head").string(report.head);
  json.key("findings").begin_array();
  for (const DriftFinding& finding : report.findings) {
    json.begin_one_line_object().key("severity").string(name_of(severity_of(finding)));
    json.key("kind").string(name_of(finding.kind)).key("package").string(map.packages[finding.package].name);
    json.key("file").string(finding.file).key("path").string(finding.path);
    write_drift_lines(json.key("lines"), map, finding.lines);
    write_drift_lines(json.key("others"), map, finding.others);
    json.key("text").string(drift_text(map, finding)).end_object();
  }
  json.end_array().key("warnings").begin_array();
  for (const Problem& warning : report.warnings) json.string(warning_text(warning));
  return json.end_array().end_object().take() + '\n';
}

std::string pending_json(const Map& map, const std::vector<PendingRelease>& pending, std::string_view head,
                         const std::vector<Problem>& warnings) {
  JsonWriter json(JsonWriter::fully_indented);
  json.begin_object().key("version").integer(1).key("head").string(head).key("pending").begin_array();
  for (const PendingRelease& one : pending) write_pending(json, map, one);
  json.end_array().key("warnings").begin_array();
  for (const Problem& warning : warnings) json.string(warning_text(warning));
  return json.end_array().end_object().take() + '\n';
}

}  // namespace ciplan
