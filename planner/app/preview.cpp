#include "app/preview.h"

#include "app/drift.h"
#include "app/steps/sources.h"
#include "report/figures.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

std::vector<Problem> drift_warnings(const Checkout& checkout, const Map& map, const git::Commit& base, size_t most) {
  std::vector<DriftFinding> findings;
  try {
    findings = find_drift(checkout.repository(), map, base.tree, checkout.head(), checkout.local_files());
  } catch (const git::NotFetched& absent) {
    return {{"the lines were not compared: " + absent.problems()[0].message, absent.problems()[0].hint}};
  }
  std::erase_if(findings, [](const DriftFinding& finding) { return severity_of(finding) == DriftSeverity::note; });
  std::vector<Problem> warnings;
  for (const DriftFinding& finding : findings) {
    if (warnings.size() < most) warnings.push_back({drift_text(map, finding)});
  }
  if (findings.size() > most)
    warnings.push_back({concat("and ", amount(findings.size() - most, "more file"), " drifted")});
  if (!warnings.empty()) warnings.back().hint = concat("see 'ciplan drift --base ", base.id.hex().substr(0, 7), '\'');
  return warnings;
}

}  // namespace

PreviewResult preview(const Location& location, const LocalRequest& request, size_t most_drift) {
  const Checkout checkout(location);
  PreviewResult result = {read_local_map(checkout)};
  result.local = plan_locally(checkout, result.map, request);
  result.everything = plan_everything(result.map, request.options.settings, result.local.plan.event);
  if (result.local.base) result.drift = drift_warnings(checkout, result.map, *result.local.base, most_drift);
  return result;
}

}  // namespace ciplan::app
