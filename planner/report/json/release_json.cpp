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
  if (what.all_of_next) {
    for (const Release& other : *what.all_of_next) {
      if (other.package != what.package) released_with.push_back(map.packages[other.package].name);
    }
  }
  Json causes = Json::array();
  for (const ReleaseCause& cause : pending.causes)
    causes.push_back({{"kind", name_of(cause.kind)}, {"path", text_or_null(cause.path)}, {"text", cause.text}});
  return {{"package", map.packages[what.package].name},
          {"line", what.line ? Json(map.lines[*what.line].name) : Json()},
          {"last_tag", text_or_null(what.last_tag)},
          {"tag_is_elsewhere", pending.tag_is_elsewhere},
          {"commits", pending.commits ? Json(*pending.commits) : Json()},
          {"next", text_or_null(next.version)},
          {"next_tag", text_or_null(next.tag)},
          {"released_with", released_with},
          {"notes", text_or_null(next.notes)},
          {"has_notes", pending.has_notes ? Json(*pending.has_notes) : Json()},
          {"causes", std::move(causes)}};
}

Json described_line_json(const Map& map, const Line& line, const std::vector<UnitId>& units) {
  Json roots = Json::object();
  for (const UnitId id : units) {
    const Unit& unit = map.units[id];
    add_member(roots, map.packages[unit.package].name, unit.root ? Json(shown_root(*unit.root)) : Json());
  }
  return {{"name", line.name},
          {"status", name_of(line.status)},
          {"series", text_or_null(series_text(line.series))},
          {"roots", std::move(roots)},
          {"vars", json_of({.kind = Value::Kind::mapping, .items = line.vars})}};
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

std::string lines_json(const Map& map) {
  const Table<LineId, std::vector<UnitId>> units = units_by_line(map);
  JsonDocument document("the list", "leave out --json");
  document.add("version", 1);
  document.add_list("lines", map.lines.ids(),
                    [&](LineId line) { return described_line_json(map, map.lines[line], units[line]); });
  document.add_list("warnings", map.warnings, warning_text);
  return document.finish();
}

}  // namespace ciplan
