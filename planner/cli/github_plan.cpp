#include "cli/github_plan.h"

#include <filesystem>

#include "cli/console.h"
#include "cli/drift_findings.h"
#include "cli/github_runner.h"
#include "cli/github_scope.h"
#include "github/annotations.h"
#include "github/outputs.h"
#include "report/json/plan_json.h"
#include "report/markdown/summary.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

namespace fs = std::filesystem;

// Named by content, so that two plans in one job do not collide.
std::string plan_file_path(const Arguments& arguments, const std::string& json) {
  if (const std::optional<std::string> given = arguments.value("--plan-file")) return fs::absolute(*given);
  const std::optional<std::string> directory = environment("RUNNER_TEMP");
  return fs::absolute(directory ? fs::path(*directory) : fs::temp_directory_path()) /
         concat("ciplan-plan-", to_hex(Sha256().text(json).digest()).substr(0, 12), ".json");
}

void publish_plan(const Arguments& arguments, const Map& map, const Plan& plan, const SummaryFacts& facts) {
  const std::string json = plan_json(map, plan);
  const std::string file = plan_file_path(arguments, json);
  const std::string outputs = github::step_outputs(map, plan, file);
  write_file(file, json);
  if (const auto summary = environment("GITHUB_STEP_SUMMARY")) append_file(*summary, plan_summary(map, plan, facts));
  if (const auto output = environment("GITHUB_OUTPUT")) {
    append_file(*output, outputs);
  } else {
    warn(Problem{"GITHUB_OUTPUT is not set, so there are no step outputs"});
  }
  tell(github::annotations(plan.warnings, "warning"));
  tell(concat("ciplan: planned ", plan.job_count(), " of ", counted(facts.possible_jobs, "job"), '\n'));
  print(json);
}

// A fingerprint that covers an unread link changes with every commit.
void want_link_targets(const Workspace& workspace, const Map& map, const git::Commit& head, Wants& wants) {
  if (!workspace.repository().is_partial()) return;
  const git::Symlinks links = workspace.symlinks(map, head);
  for (const git::Symlinks::Unreadable& link : links.unreadable()) wants.insert("object " + link.blob.hex());
}

void add_drift(const Workspace& workspace, const Map& map, const git::Commit& head, Plan& plan, SummaryFacts& facts) {
  std::optional<ObjectId> base_tree;
  if (!plan.base.empty()) base_tree = workspace.commit(plan.base, "the base").tree;
  for (const DriftFinding& finding : find_drift(workspace.repository(), map, base_tree, head.tree)) {
    const std::string text = "drift between lines: " + drift_text(map, finding);
    if (severity_of(finding) == DriftSeverity::note) {
      facts.notes.push_back(text);
    } else {
      plan.warnings.push_back({text, "see 'ciplan drift'"});
    }
  }
}

// Under --lacking, returns with nothing written as soon as there are wants.
void plan_event(const Arguments& arguments, Wants& wants) {
  const bool can_fetch = arguments.has("--lacking");
  const github::Event event = runner_event();
  const Workspace workspace(arguments, environment("GITHUB_WORKSPACE"));
  if (const std::string given = arguments.value("--head").value_or("");
      git::parse_object_id(given) && !workspace.repository().resolve(given)) {
    wants.insert("commit " + given);
  }
  const git::Commit head = workspace.head();
  const Map map = workspace.load_map(head);

  Planning planning(workspace, map, head, arguments);
  const RunScope scope = select_run_scope(arguments, event, workspace, map, head, planning, wants);
  const bool fingerprints = arguments.has("--fingerprints") || arguments.has("--receipts");
  if (can_fetch && fingerprints) want_link_targets(workspace, map, head, wants);
  if (can_fetch && !wants.empty()) return;
  add_overrides(map, event.labels, event.title, planning.request);
  if (fingerprints) planning.add_fingerprints();
  if (scope.uses_receipts && !event.wants_fresh_run()) planning.add_receipts(arguments.values("--receipts"));

  Plan plan = planning.finish();
  SummaryFacts facts{plan_everything(map, planning.request.settings).job_count(), scope.description, runner_run_url()};
  try {
    add_drift(workspace, map, head, plan, facts);
  } catch (const git::NotFetched& absent) {
    if (can_fetch) throw;
    plan.warnings.push_back({"the lines were not checked for drift: " + absent.problems()[0].message});
  }
  publish_plan(arguments, map, plan, facts);
}

}  // namespace

Exit plan_for_github(const Arguments& arguments) {
  const std::optional<std::string> lacking = arguments.value("--lacking");
  Wants wants;
  try {
    plan_event(arguments, wants);
  } catch (const Error& error) {
    if (const auto* absent = dynamic_cast<const git::NotFetched*>(&error)) wants.insert("object " + absent->id().hex());
    if (!lacking || wants.empty()) {
      tell(github::annotations(error.problems(), "error"));
      throw;
    }
  }
  if (!lacking) return Exit::done;
  std::string lines;
  for (const std::string& want : wants) lines += printable(want) + '\n';
  write_file(*lacking, lines);
  if (wants.empty()) return Exit::done;
  tell(printable("ciplan: the clone lacks " + join_some({wants.begin(), wants.end()}, 3)) + '\n');
  return Exit::environment;
}

}  // namespace ciplan::cli
