#include "report/terminal/drift_text.h"

#include "support/text.h"

namespace ciplan {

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

}  // namespace ciplan
