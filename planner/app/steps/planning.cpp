#include "app/steps/planning.h"

#include <utility>

#include "app/steps/fingerprints.h"
#include "app/steps/receipts_files.h"
#include "engine/plan/selection.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

// A selector that starts with `!` subtracts from the option's others.
std::vector<AskedTasks> tasks_of_option(const Map& map, std::string_view option,
                                        const std::vector<std::string>& selectors) {
  std::vector<AskedTasks> asked;
  std::set<TaskId> subtracted;
  try {
    for (const std::string& selector : selectors) {
      const bool subtracts = selector.starts_with('!');
      const std::vector<TaskId> tasks = select_tasks(map, std::string_view(selector).substr(subtracts ? 1 : 0));
      if (subtracts) subtracted.insert(tasks.begin(), tasks.end());
      if (!subtracts) asked.push_back({tasks, concat(option, ' ', selector)});
    }
    if (asked.empty() && !selectors.empty()) throw Error(Exit::bad_input, {only_subtracts()});
  } catch (const Error& error) {
    throw Error(Exit::bad_input, concat(option, ": ", error.problems()[0].message), error.problems()[0].hint);
  }
  for (AskedTasks& each : asked) std::erase_if(each.tasks, [&](TaskId task) { return subtracted.contains(task); });
  return asked;
}

Request request_of(const Map& map, const PlanOptions& options) {
  Request request = {.scope = {},
                     .settings = options.settings,
                     .force = tasks_of_option(map, "--force", options.force),
                     .skip = tasks_of_option(map, "--skip", options.skip),
                     .baseline_run = options.baseline_run,
                     .event = options.event,
                     .has_schedule = options.has_schedule};
  add_overrides(map, options.labels, options.title, request);
  return request;
}

// Returns the warnings.
std::vector<Problem> move_scope(Scope& scope, bool strict, Request& request) {
  if (auto* everything = std::get_if<Everything>(&scope)) {
    request.scope = std::move(*everything);
    return {};
  }
  if (auto* tag = std::get_if<TagReleases>(&scope)) {
    request.scope = std::move(tag->releases);
    return std::move(tag->warnings);
  }
  auto& change = std::get<Change>(scope);
  if (change.unknown) {
    const std::string why = "the change cannot be known: " + change.unknown->message;
    if (strict) throw Error(Exit::environment, why, change.unknown->hint);
    change.warnings.push_back({"everything runs, since " + why, change.unknown->hint});
    request.scope = Everything{why, true};
  } else {
    request.scope = std::move(change.paths);
  }
  return std::move(change.warnings);
}

std::optional<Fingerprints> find_fingerprints(const Checkout& checkout, const Map& map, const git::Commit& head,
                                              const Settings& settings, std::vector<Problem>& warnings) {
  try {
    return fingerprints_of(checkout, map, head.tree, settings);
  } catch (const git::NotFetched& absent) {
    warnings.push_back({"there are no fingerprints, so receipts are not used: " + absent.problems()[0].message,
                        absent.problems()[0].hint});
    return std::nullopt;
  }
}

// A push whose gate left no record may have deployed all the same. So a last run counts only if its task had today's
// inputs in each commit since the last recorded push. False if those commits cannot all be compared.
bool forget_overtaken_runs(const Checkout& checkout, const Map& map, const git::Commit& head,
                           const PlanOptions& options, LastRuns& last, FetchList& to_fetch) {
  constexpr int most_commits = 20;  // The action fetches them one by one.
  ObjectId id = options.previous_tip.value_or(head.id);
  for (int count = 0; id.hex() != last.commit; ++count) {
    if (count == most_commits) return false;
    const Change change = find_change(checkout, map, {id.hex(), false}, head);
    to_fetch.add(change.to_fetch);
    if (change.unknown || change.bases[0].parents.empty()) return false;
    try {
      const Selection selection = select_by_change(map, change.paths, options.settings);
      for (const TaskId task : map.tasks.ids()) {
        if (selection.tasks[task].stale) last.tasks.erase(map.tasks[task].id);
      }
    } catch (const Error&) {
      return false;  // The map says `unowned: error`.
    }
    id = change.bases[0].parents[0];
  }
  return true;
}

void check_last_runs(const Checkout& checkout, const Map& map, const git::Commit& head, const PlanOptions& options,
                     LastRuns& last, FetchList* to_fetch, std::vector<Problem>& warnings) {
  FetchList unwanted;
  if (last.tasks.empty() ||
      forget_overtaken_runs(checkout, map, head, options, last, to_fetch != nullptr ? *to_fetch : unwanted))
    return;
  last.tasks.clear();
  warnings.push_back({"tasks with 'receipts: last' run again, since pushes that no gate recorded may have run them",
                      "let every push's gate run, and give the clone the commits since the last one"});
}

// From the last push that a gate judged, so that a run which was cancelled before it started leaves no gap.
std::optional<ChangedPaths> change_since_last_run(const Checkout& checkout, const Map& map, const git::Commit& head,
                                                  const PlanOptions& options, const LastRuns& last,
                                                  FetchList* to_fetch) {
  const std::optional<ObjectId> base = last.commit.empty() ? options.previous_tip : git::parse_object_id(last.commit);
  if (!base) return std::nullopt;
  Change change = find_change(checkout, map, {base->hex(), false}, head);
  if (to_fetch != nullptr) to_fetch->add(change.to_fetch);
  return change.unknown ? std::nullopt : std::optional(std::move(change.paths));
}

}  // namespace

void PlanOptions::ignore_receipts() {
  fingerprints = needs_fingerprints();
  receipts.clear();
}

Planned plan_scope(const Checkout& checkout, const Map& map, const std::optional<git::Commit>& head, Scope scope,
                   const PlanOptions& options, FetchList* to_fetch) {
  Request request = request_of(map, options);
  std::vector<Problem> warnings = move_scope(scope, options.strict, request);
  const std::optional<Fingerprints> fingerprints =
      options.needs_fingerprints()
          ? find_fingerprints(checkout, map, head ? *head : checkout.head(), options.settings, warnings)
          : std::nullopt;
  CurrentReceipts receipts =
      current_receipts(options.receipts, options.branch, options.now, map.receipt_days, warnings, options.failed_runs);
  if (fingerprints) request.fingerprints = &*fingerprints;
  if (fingerprints && !options.receipts.empty()) {
    if (options.event != Event::pull_request && options.event != Event::merge_group)
      check_last_runs(checkout, map, head ? *head : checkout.head(), options, receipts.own.last, to_fetch, warnings);
    request.receipts = &receipts.all;
    request.own_receipts = &receipts.own;
  }
  const auto* everything = std::get_if<Everything>(&request.scope);
  if (head && everything != nullptr && !everything->is_change_unknown && options.event == Event::push &&
      options.has_schedule && map.samples_on(Event::push))
    request.since_last_run = change_since_last_run(checkout, map, *head, options, receipts.own.last, to_fetch);
  Plan plan = make_plan(map, request);
  request.fingerprints = nullptr;
  request.receipts = nullptr;
  request.own_receipts = nullptr;

  const auto* change = std::get_if<Change>(&scope);
  if (change != nullptr && !change->unknown && !change->bases.empty()) plan.base = change->bases.front().id.hex();
  plan.branch = options.branch;
  if (head) plan.head = head->id.hex();
  plan.warnings.insert(plan.warnings.begin(), warnings.begin(), warnings.end());
  return {std::move(request), std::move(plan)};
}

std::vector<HeldArtifact> locate_artifacts(const Checkout& checkout, const Map& map, const git::Commit& head,
                                           const std::vector<std::string>& selectors, const PlanOptions& options,
                                           std::vector<Problem>& warnings) {
  std::set<TaskId> named;
  for (const AskedTasks& asked : tasks_of_option(map, "artifacts", selectors))
    named.insert(asked.tasks.begin(), asked.tasks.end());
  std::vector<bool> seen;
  for (const TaskId task : map.tasks.ids()) {
    if (selectors.empty()) map.needs.visit_named(task, seen, [&](TaskId needed) { named.insert(needed); });
  }
  if (named.empty())
    throw Error(Exit::bad_input, "no task of the map needs another, so none is known to make artifacts",
                "name the tasks");
  const Fingerprints fingerprints = fingerprints_of(checkout, map, head.tree, options.settings);
  const CurrentReceipts receipts =
      current_receipts(options.receipts, options.branch, options.now, map.receipt_days, warnings, options.failed_runs);
  return find_artifacts(
      map, {.scope = {}, .settings = options.settings, .fingerprints = &fingerprints, .receipts = &receipts.all},
      {named.begin(), named.end()});
}

}  // namespace ciplan::app
