// From a scope to a plan: the one place where a use case's options become the engine's request.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/steps/changes.h"
#include "app/steps/tags.h"
#include "engine/plan/plan.h"

namespace ciplan::app {

// What shapes a plan, whatever its scope.
struct PlanOptions {
  Settings settings = {};
  std::vector<std::string> force = {};  // Selectors.
  std::vector<std::string> skip = {};
  std::optional<Event> event = {};
  std::string title = {};  // Of the pull request. With its labels, for the map's `overrides`.
  std::vector<std::string> labels = {};
  std::string baseline_run = {};
  bool strict = false;  // An unknown change is an Error, where it would select everything with a warning.
  bool fingerprints = false;
  std::vector<std::string> receipts = {};     // Files. They imply fingerprints.
  std::vector<FailedRun> failed_runs = {};    // Runs whose failures the receipts should record.
  Moment now = {};                            // Receipts expire by this time.
  std::string branch = {};                    // The one being built, if known.
  std::optional<ObjectId> previous_tip = {};  // Its tip before this push. By default, the head's first parent.
  bool has_schedule = true;

  [[nodiscard]] bool needs_fingerprints() const { return fingerprints || !receipts.empty(); }

  // For a run that repeats what has passed. It keeps its fingerprints, to earn new receipts.
  void ignore_receipts();

  friend bool operator==(const PlanOptions&, const PlanOptions&) = default;
};

using Scope = std::variant<Change, Everything, TagReleases>;

struct Planned {
  Request request = {};  // Without its fingerprints and receipts.
  Plan plan = {};        // Its warnings begin with the scope's.
};

// Fingerprints are of the head. If a partial clone cannot give them, there is a warning and no receipts are used.
// `to_fetch` gains the commits that would tell whether the last deploys are still live, and what a sampled push
// changed.
Planned plan_scope(const Checkout& checkout, const Map& map, const std::optional<git::Commit>& head, Scope scope,
                   const PlanOptions& options, FetchList* to_fetch = nullptr);

// The runs that hold the head's artifacts of the tasks that the selectors name, or else of all that another task needs.
std::vector<HeldArtifact> locate_artifacts(const Checkout& checkout, const Map& map, const git::Commit& head,
                                           const std::vector<std::string>& selectors, const PlanOptions& options,
                                           std::vector<Problem>& warnings);

}  // namespace ciplan::app
