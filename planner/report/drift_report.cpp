#include "report/drift_report.h"

#include "report/plan_json.h"
#include "support/text.h"

namespace ciplan {
namespace {

void write_drift_lines(JsonWriter& json, const Map& map, const std::vector<LineId>& lines) {
  json.begin_array();
  for (const LineId line : lines) json.string(map.lines[line].name);
  json.end_array();
}

}  // namespace

std::string drift_line(const Map& map, const DriftFinding& finding) {
  return concat(name_of(severity_of(finding)), ": ", drift_text(map, finding), '\n');
}

std::string drift_listing(const Map& map, const DriftReport& report) {
  if (report.findings.empty()) return report.base.empty() ? "No shared file differs.\n" : "No drift.\n";
  std::string listing;
  for (const DriftFinding& finding : report.findings) listing += drift_line(map, finding);
  std::vector<std::string> counts;
  for (const DriftSeverity severity : {DriftSeverity::error, DriftSeverity::warning, DriftSeverity::note}) {
    const auto count = static_cast<size_t>(std::ranges::count(report.findings, severity, severity_of));
    if (count != 0) counts.push_back(counted(count, name_of(severity)));
  }
  return concat(listing, '\n', join(counts, ", "), ".\n");
}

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

}  // namespace ciplan
