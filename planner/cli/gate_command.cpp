#include <filesystem>

#include "cli/console.h"
#include "cli/github_runner.h"
#include "cli/planning.h"
#include "github/annotations.h"
#include "github/gate.h"
#include "report/json/receipts_json.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

void tell_gate_problems(const std::vector<Problem>& problems, std::string_view severity) {
  if (environment("GITHUB_ACTIONS")) {
    tell(github::annotations(problems, severity));
    return;
  }
  for (const Problem& problem : problems) tell(render(problem, severity));
}

void check_gate_arguments(const Arguments& arguments) {
  const std::string run_id = arguments.value("--run-id").value_or("");
  if (arguments.has("--receipts") == run_id.empty())
    throw Error(Exit::bad_input, "--receipts and --run-id go together", "give both, with an id that is not empty");
  check_run_id("--run-id", run_id);
  if (arguments.value("--plan") == "-" && arguments.value("--needs") == "-")
    throw Error(Exit::bad_input, "--plan and --needs cannot both read standard input", "give one of them a file");
  for (const std::string& output : arguments.values("--require-output")) {
    if (output.find('.') != std::string::npos) continue;
    throw Error(Exit::bad_input, concat("--require-output ", in_quotes(output), " is not JOB.NAME"),
                "for example: --require-output plan.releases");
  }
}

std::optional<github::GatePlan> read_gate_plan(const std::string& file) {
  const std::string bytes = file == "-" ? read_file(file) : read_file_if_present(file).value_or("");
  if (trim(bytes).empty()) return std::nullopt;
  return github::parse_gate_plan(file, bytes);
}

void rewrite_receipts(const Arguments& arguments, const github::GatePlan& plan, const github::Needs& needs) {
  const std::string file = *arguments.value("--receipts");
  std::vector<Problem> warnings;
  Receipts receipts;
  if (std::error_code absent; std::filesystem::exists(file, absent)) receipts = read_receipts(file, warnings);
  for (Problem& warning : warnings) warning.hint = "it is now replaced";
  const std::string obstacle = github::why_no_receipts(plan, runner_context());
  if (!plan.has_fingerprints) {
    warnings.push_back({"no receipts are added: the plan has no fingerprints", "plan with --fingerprints"});
  } else if (!obstacle.empty()) {
    warnings.push_back({"no receipts are added: " + obstacle});
  }
  github::settle_receipts(receipts, plan, needs, obstacle.empty() ? arguments.value("--run-id") : std::nullopt, now());
  write_file(file, receipts_json(receipts));
  tell_gate_problems(warnings, "warning");
}

Exit run_gate(const Arguments& arguments) {
  check_gate_arguments(arguments);
  const std::string needs_file = *arguments.value("--needs");
  const github::Needs needs = github::parse_needs(needs_file, read_file(needs_file));
  const std::optional<github::GatePlan> plan = read_gate_plan(*arguments.value("--plan"));
  const std::vector<Problem> faults =
      github::find_gate_faults(plan, needs, {arguments.has("--allow-reduced"), arguments.values("--require-output")});
  tell_gate_problems(faults, "error");
  if (plan && arguments.has("--receipts")) rewrite_receipts(arguments, *plan, needs);
  if (!faults.empty()) return Exit::refused;

  size_t jobs = 0;
  for (const github::GatePlan::Matrix& matrix : plan->matrices) jobs += matrix.job_count;
  print(concat("The gate passes: ", jobs == 0 ? "no job was planned" : counted(jobs, "planned job") + " succeeded",
               plan->reduced ? ", in a reduced plan" : "", ".\n"));
  return Exit::done;
}

}  // namespace

Command gate_command() {
  return {"gate",
          "Check that every planned job of a GitHub workflow passed.",
          {
              {"--plan", "FILE", "The plan, as 'ciplan plan' wrote it.", Option::Count::required},
              {"--needs", "FILE", "GitHub's 'needs' context as JSON; '-' is standard input.", Option::Count::required},
              {"--allow-reduced", "", "Pass even if a skip left out needed work."},
              {"--require-output", "JOB.NAME", "Fail if this job's output is missing. Repeatable.",
               Option::Count::repeated},
              {"--receipts", "FILE", "Add what passed to this file, and remove what failed."},
              {"--run-id", "ID", "The run that the new receipts name."},
          },
          run_gate,
          "ciplan gate --plan plan.json --needs needs.json\n"
          "ciplan gate --plan plan.json --needs - --receipts receipts.json --run-id 41"};
}

}  // namespace ciplan::cli
