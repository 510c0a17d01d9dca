#include "github/plan_step.h"

#include <filesystem>

#include "app/drift.h"
#include "app/steps/release_checks.h"
#include "app/steps/sources.h"
#include "github/annotations.h"
#include "github/outputs.h"
#include "github/scope.h"
#include "report/json/plan_json.h"
#include "report/markdown/summary.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::github {
namespace {

namespace fs = std::filesystem;

// As the action reads them.
std::vector<std::string> fetch_list_lines(const app::FetchList& to_fetch) {
  std::vector<std::string> lines;
  for (const std::string& branch : to_fetch.branches)
    lines.push_back("branch " + printable(branch));  // NOLINT(*-vector-operation)
  for (const ObjectId& commit : to_fetch.commits) lines.push_back("commit " + commit.hex());
  for (const auto& [head, base] : to_fetch.histories) lines.push_back(concat("history ", head.hex(), ' ', base.hex()));
  for (const ObjectId& object : to_fetch.objects) lines.push_back("object " + object.hex());
  if (to_fetch.tags) lines.emplace_back("tags");
  if (!to_fetch.pull_request.empty()) lines.push_back("pull-request " + to_fetch.pull_request);
  return lines;
}

// Named by content, so that two plans in one job do not collide.
std::string plan_file_path(const StepFiles& files, const Runner& runner, const std::string& json) {
  if (files.plan) return fs::absolute(*files.plan).generic_string();
  const fs::path folder =
      runner.temporary_directory ? fs::path(*runner.temporary_directory) : fs::temp_directory_path();
  const std::string name = concat("ciplan-plan-", to_hex(Sha256().text(json).digest()).substr(0, 12), ".json");
  return fs::absolute(folder / name).generic_string();
}

StepResult publish_plan(const Map& map, const Plan& plan, const SummaryFacts& facts, const StepFiles& files,
                        const Runner& runner) {
  std::string json = plan_json(map, plan);
  const std::string file = plan_file_path(files, runner, json);
  const std::string outputs = step_outputs(map, plan, file);
  write_file(file, json);
  if (runner.summary_file) append_file(*runner.summary_file, plan_summary(map, plan, facts));
  if (runner.output_file) append_file(*runner.output_file, outputs);
  return {
      std::move(json),
      concat(runner.output_file ? "" : render({"GITHUB_OUTPUT is not set, so there are no step outputs"}, "warning"),
             annotations(plan.warnings, "warning"), "ciplan: planned ", plan.job_count(), " of ",
             counted(facts.possible_jobs, "job"), '\n')};
}

void add_drift(const app::Checkout& checkout, const Map& map, const git::Commit& head, Plan& plan,
               SummaryFacts& facts) {
  std::optional<ObjectId> base_tree;
  if (!plan.base.empty()) base_tree = checkout.commit(plan.base, "the base").tree;
  for (const DriftFinding& finding : app::find_drift(checkout.repository(), map, base_tree, head)) {
    const std::string text = "drift between lines: " + drift_text(map, finding);
    if (severity_of(finding) == DriftSeverity::note) {
      facts.notes.push_back(text);
    } else if (severity_of(finding) == DriftSeverity::warning) {
      plan.warnings.push_back({text, "see 'ciplan drift'"});
    }
  }
}

// For a bot's push. Without the target and the labels nothing can be left out, which the result then says.
std::optional<RunScope> look_up_pull_request(Trigger& trigger, const Map& map, const StepFiles& files,
                                             app::FetchList& to_fetch) {
  const std::optional<std::string> number = trigger.mirrored_pull_request(map);
  if (!number) return std::nullopt;
  if (!files.pull_request_from) to_fetch.pull_request = *number;
  const std::string fault = files.pull_request_from
                                ? trigger.take_pull_request(*number, read_file(*files.pull_request_from))
                                : "it was not looked up";
  if (fault.empty()) return std::nullopt;
  const Problem why = {concat(in_quotes(trigger.name), " stands for pull request ", *number, ", but ", fault),
                       "the ciplan action looks it up, if its job has the permission 'pull-requests: read'"};
  return RunScope{.scope = app::Change{.unknown = why}, .uses_receipts = false};
}

// For a clone whose own cannot be read. Without a list, the head is the event's commit, and nothing else has a name.
git::References known_references(const StepFiles& files, const Runner& runner) {
  const std::string list = files.refs_from ? read_file(*files.refs_from) : runner.context.sha + " HEAD";
  git::References references;
  for (const std::string_view line : split(list, '\n')) {
    const size_t blank = line.find(' ');
    const std::optional<ObjectId> id = git::parse_object_id(line.substr(0, blank));
    if (id && blank != std::string_view::npos) {
      references.emplace(trim(line.substr(blank)), *id);
    } else if (files.refs_from && !trim(line).empty()) {
      throw Error(Exit::bad_input, concat(in_quotes(*files.refs_from), " has the line ", in_quotes(line)),
                  "give --refs-from the output of 'git show-ref --head'");
    }
  }
  return references;
}

// If the caller can fetch, returns with nothing written as soon as something is lacking.
StepResult plan_event(app::Location location, const app::PlanRequest& request, const ReleaseInputs& releases,
                      const StepFiles& files, const Runner& runner, app::FetchList& to_fetch) {
  const bool can_fetch = files.lacking.has_value();
  Trigger trigger = read_trigger(runner);
  location.references = known_references(files, runner);
  app::Location fetching = location;
  fetching.can_fetch = can_fetch;
  const app::Checkout checkout(std::move(fetching));
  if (const std::optional<ObjectId> id = git::parse_object_id(location.head.value_or(""));
      id && !checkout.repository().resolve(id->hex()))
    to_fetch.commits.insert(*id);
  const git::Commit head = checkout.head();
  const std::optional<git::Commit> map_commit = find_map_commit(checkout, trigger, request, releases, to_fetch);
  Map map = read_map(checkout, map_commit.value_or(head));

  const std::optional<RunScope> unknown = look_up_pull_request(trigger, map, files, to_fetch);
  RunScope run = unknown && !request.all && !request.tag && !releases.all_tags
                     ? *unknown
                     : find_run_scope(checkout, map, head, trigger, request, releases, to_fetch);
  if (const auto* found = std::get_if<app::TagReleases>(&run.scope)) found->move_roots(map);
  app::PlanOptions options = request.options;
  // A fingerprint that covers an unread link changes with every commit.
  if (can_fetch && options.needs_fingerprints() && checkout.repository().is_partial())
    to_fetch.add_targets(checkout.symlinks(map, head));
  if (can_fetch && !to_fetch.empty()) return {};
  if (!options.event) options.event = trigger.event(map.branches);
  if (options.title.empty()) options.title = trigger.title;
  options.labels.insert(options.labels.end(), trigger.labels.begin(), trigger.labels.end());
  // Not even a label may run code that has since been replaced.
  if (trigger.kind == TriggerKind::after_the_fact)
    options = {.event = options.event, .fingerprints = options.needs_fingerprints()};
  if (!run.uses_receipts || trigger.wants_fresh_run()) options.ignore_receipts();
  // GitHub starts scheduled runs on the default branch only.
  options.has_schedule = trigger.kind != TriggerKind::push || trigger.name == trigger.target;
  options.previous_tip = git::parse_object_id(trigger.before);

  Plan plan = plan_scope(checkout, map, head, std::move(run.scope), options, &to_fetch).plan;
  if (can_fetch && !to_fetch.empty()) return {};
  if (plan.mode == Mode::release && (map_commit || location.map_file))
    app::warn_of_absent_roots(checkout.repository(), map, head, plan);
  SummaryFacts facts{std::max(plan_everything(map, options.settings, plan.event).job_count(), plan.job_count()),
                     run.description, runner.run_url};
  try {
    if (!map_commit) add_drift(checkout, map, head, plan, facts);
  } catch (const git::NotFetched& absent) {
    if (can_fetch) throw;
    plan.warnings.push_back({"the lines were not checked for drift: " + absent.problems()[0].message});
  }
  // A release has been checked already.
  if (plan.mode != Mode::release && trigger.kind != TriggerKind::after_the_fact &&
      trigger.kind != TriggerKind::deletion)
    app::add_shared_faults(checkout.repository(), map, head, plan);
  return publish_plan(map, plan, facts, files, runner);
}

}  // namespace

StepResult plan_step(const app::Location& location, const app::PlanRequest& request, const ReleaseInputs& releases,
                     const StepFiles& files, const Runner& runner) {
  app::FetchList to_fetch;
  if (!files.lacking) return plan_event(location, request, releases, files, runner, to_fetch);
  StepResult result;
  try {
    result = plan_event(location, request, releases, files, runner, to_fetch);
  } catch (const git::NotFetched& absent) {
    to_fetch.add_absent(absent);
  } catch (const Error&) {
    if (to_fetch.empty()) throw;
  }
  const std::vector<std::string> lines = fetch_list_lines(to_fetch);
  write_file(*files.lacking, lines.empty() ? "" : join(lines, "\n") + '\n');
  if (!lines.empty()) result.log = concat("ciplan: the clone lacks ", join_some(lines, 3), '\n');
  return result;
}

}  // namespace ciplan::github
