#include "report/json/release_json.h"

#include "formats/json_output.h"
#include "report/json/plan_json.h"

namespace ciplan {
namespace {

Json finding_json(const Map& map, const DriftFinding& finding) {
  const auto names_of = [&](const std::vector<LineId>& lines) {
    Json names = Json::array();
    for (const LineId line : lines) names.push_back(map.lines[line].name);
    return names;
  };
  return {{"severity", name_of(severity_of(finding))},
          {"kind", name_of(finding.kind)},
          {"package", map.packages[finding.package].name},
          {"file", finding.file},
          {"path", finding.path},
          {"lines", names_of(finding.lines)},
          {"others", names_of(finding.others)},
          {"text", drift_text(map, finding)}};
}

Json pending_release_json(const Map& map, const PendingRelease& pending) {
  const Releasable& what = pending.what;
  const Release next = what.next.value_or(Release());
  Json released_with = Json::array();
  for (const PackageId other : what.released_with) released_with.push_back(map.packages[other].name);
  return {{"package", map.packages[what.package].name},
          {"line", what.line ? Json(map.lines[*what.line].name) : Json()},
          {"last_tag", text_or_null(what.last_tag)},
          {"tag_is_elsewhere", pending.tag_is_elsewhere},
          {"commits", pending.commits ? Json(*pending.commits) : Json()},
          {"next", text_or_null(next.version)},
          {"next_tag", text_or_null(next.tag)},
          {"released_with", released_with},
          {"notes", text_or_null(next.notes)},
          {"has_notes", pending.has_notes ? Json(*pending.has_notes) : Json()}};
}

}  // namespace

std::string drift_json(const Map& map, const DriftReport& report) {
  JsonDocument document("the report", "leave out --json");
  document.add("version", 1);
  document.add("base", text_or_null(report.base));
  document.add("head", report.head);
  document.add_list("findings", report.findings,
                    [&](const DriftFinding& finding) { return finding_json(map, finding); });
  document.add_list("warnings", report.warnings, warning_text);
  return document.finish();
}

std::string pending_json(const Map& map, const std::vector<PendingRelease>& pending, std::string_view head,
                         const std::vector<Problem>& warnings) {
  JsonDocument document("the report", "leave out --json");
  document.add("version", 1);
  document.add("head", head);
  document.add_list("pending", pending, [&](const PendingRelease& one) { return pending_release_json(map, one); });
  document.add_list("warnings", warnings, warning_text);
  return document.finish();
}

}  // namespace ciplan
