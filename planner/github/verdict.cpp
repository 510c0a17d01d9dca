#include "github/verdict.h"

#include <filesystem>

#include "app/steps/planning.h"
#include "report/json/receipts_json.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::github {

Verdict judge_run(const VerdictRequest& request) {
  Verdict verdict;
  verdict.needs = parse_needs(request.needs_file, read_file(request.needs_file));
  const std::string& file = request.plan_file;
  const std::string bytes = file == "-" ? read_file(file) : read_file_if_present(file).value_or("");
  if (!trim(bytes).empty()) verdict.plan = parse_gate_plan(file, bytes);
  verdict.faults = find_gate_faults(verdict.plan, verdict.needs, request.rules);
  return verdict;
}

std::vector<Problem> record_receipts(const Verdict& verdict, const std::string& file, const std::string& run_id,
                                     const Context& context, int64_t now) {
  if (!verdict.plan) return {};
  std::vector<Problem> warnings;
  Receipts receipts;
  if (std::error_code absent; std::filesystem::exists(file, absent)) receipts = app::read_receipts(file, warnings);
  for (Problem& warning : warnings) warning.hint = "it is now replaced";
  const std::string obstacle = why_no_receipts(*verdict.plan, context);
  if (!verdict.plan->has_fingerprints) {
    warnings.push_back({"no receipts are added: the plan has no fingerprints", "plan with --fingerprints"});
  } else if (!obstacle.empty()) {
    warnings.push_back({"no receipts are added: " + obstacle});
  }
  settle_receipts(receipts, *verdict.plan, verdict.needs, obstacle.empty() ? std::optional(run_id) : std::nullopt, now);
  write_file(file, receipts_json(receipts));
  return warnings;
}

}  // namespace ciplan::github
