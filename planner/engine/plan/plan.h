// A plan, and the one function that makes it. A `Request` says what changed and what is known of earlier runs. The
// `Plan` says which tasks run, why, and in which jobs. Its ids refer to the map that it was made from.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/plan/fingerprints.h"
#include "engine/plan/reason.h"
#include "engine/plan/receipts.h"
#include "engine/release/tags.h"
#include "map/model.h"
#include "support/change.h"

namespace ciplan {

// The most jobs that GitHub runs from one matrix.
constexpr size_t max_matrix_jobs = 256;

// A request for all the tasks, whatever changed.
struct Everything {
  std::string because;
  bool is_change_unknown = false;  // It may then be to the map, so no row is deferred.
};

// Tasks to force or to skip, and who asked: "--force test", "the label 'full-ci'".
struct AskedTasks {
  std::vector<TaskId> tasks;
  std::string source;
};

// For `baseline_run`: a passed run of the base that is only assumed, as when the plan is a preview.
constexpr std::string_view run_of_base = "of the base";

struct Request {
  std::variant<ChangedPaths, Everything, std::vector<Release>> scope;
  Settings settings = {};
  std::vector<AskedTasks> force = {};
  std::vector<AskedTasks> skip = {};
  std::string baseline_run = {};
  const Fingerprints* fingerprints = nullptr;  // Of the head, made with the same settings.
  const Receipts* receipts = nullptr;          // Only those that count. They need fingerprints.
  std::optional<Event> event = {};         // Without one, every matrix counts and none is sampled. A tag is a release.
  const Receipts* own_receipts = nullptr;  // Those of this branch's runs, if `receipts` holds other branches' too.

  // With `Everything` as the scope: what changed since the branch's last run. A push is not sampled without it.
  std::optional<ChangedPaths> since_last_run = {};
  bool has_schedule = true;  // Whether scheduled runs are of this branch. If not, nothing would run what a push defers.

  // Whether the plan is for a change that is not merged yet. Without an event, a diff is taken for one.
  [[nodiscard]] bool is_proposal() const;
};

enum class Mode : uint8_t { selective, full, release };
enum class Action : uint8_t { run, reuse, published, passed };

struct PlannedTask {
  TaskId task;
  Action action;
  Reason reason;
  Rows rows = {};                           // Those on which it runs.
  std::string run_id = {};                  // For `reuse`, unless its rows come from several runs.
  std::vector<std::string> passed_in = {};  // The runs whose receipts spare it some rows, or all.
  std::optional<Digest> fingerprint = {};
  Rows sample = {};                              // Those that show each value, if it is sampled.
  Rows deferred = {};                            // Those that a sample leaves to a later run.
  std::string_view why_not_sampled = {};         // If it runs on all the rows of a matrix that is sampled.
  std::map<RowId, std::string> why_on_row = {};  // For a row that neither the selection nor the sample explains.
  std::vector<std::string> reused_from = {};     // The runs that supply its artifacts, for some rows or all.
};

// Where a needed task's artifact is.
struct ArtifactSource {
  TaskId task;
  Action action = Action::run;  // Never `passed`.
  std::string run_id = {};
  std::string commit = {};  // Of that run, if the receipts know it.
  bool is_baseline = false;
};

// A task that was selected, and then taken out.
struct DroppedTask {
  TaskId task;
  Reason reason;
};

struct Job {
  std::string name;
  RowId row;
  std::optional<LineId> line;
  std::vector<TaskId> tasks;
  uint32_t shard = 0;  // From 1, in a matrix with `shards`.
  uint32_t shards = 0;
  std::optional<Digest> fingerprint = {};
  std::vector<Digest> earns = {};            // The receipts that its success gives.
  std::vector<ArtifactSource> sources = {};  // In a matrix with `needs_rows`.
};

struct Plan {
  Mode mode = Mode::selective;
  std::string base;  // Commit ids, for the caller to fill in; empty if there is none.
  std::string head;
  std::string branch;  // Whose receipts the gate keeps. Empty if that is not known.
  std::optional<Event> event;
  std::optional<Reason> full_reason;  // Why every task is selected.
  std::vector<std::string> forcing_paths;
  std::vector<PlannedTask> tasks;
  std::vector<DroppedTask> dropped;
  Chains chains;
  Table<MatrixId, std::vector<Job>> jobs;
  bool has_fingerprints = false;
  Table<MatrixId, std::vector<TaskId>> last_tasks;  // Those with `receipts: last` that it runs, or stands in for.
  std::vector<TaskId> standing;                     // The others of that kind, if their last run still counts.
  Table<MatrixId, size_t> deferred;                 // Task runs.
  std::vector<Release> releases;
  bool reduced = false;
  std::vector<std::string> faults;  // Of the commit itself: they fail the gate, whatever the jobs do.
  std::vector<Problem> warnings;

  [[nodiscard]] size_t job_count() const;
};

// The same input gives the same plan. Throws an Error (bad input) for `unowned: error`.
Plan make_plan(const Map& map, const Request& request);

// The plan that others are measured against: every task on all its rows, with no receipts.
Plan plan_everything(const Map& map, const Settings& settings = {}, std::optional<Event> event = {});

struct HeldArtifact {
  RowId row;
  ArtifactSource source;  // With no run if none holds it.
};

// For each row of these tasks, the run that a plan would take its artifact from. The request needs receipts.
std::vector<HeldArtifact> find_artifacts(const Map& map, Request request, const std::vector<TaskId>& tasks);

// Adds what the map's `overrides` ask for, given a pull request's labels and title.
void add_overrides(const Map& map, const std::vector<std::string>& labels, std::string_view title, Request& request);

Problem too_many_jobs(const Matrix& matrix, size_t jobs);

std::string_view name_of(Mode mode);
std::string_view name_of(Action action);

}  // namespace ciplan
