// A checked map, which is all that the engine knows of a repository. Every name is resolved to an id, and every list is
// in the order of the file. map/load/ makes it, and has reported whatever could be wrong with it.
//
// A package has a unit for each line that it is on, and a unit has tasks. A matrix has rows, and each task runs on some
// rows. Rules say what a change to a path does.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/value.h"
#include "map/release.h"
#include "support/error.h"
#include "support/glob.h"
#include "support/graph.h"
#include "support/ids.h"
#include "support/text.h"
#include "support/version.h"

namespace ciplan {

namespace discover {
struct Discovered;
struct Edge;
struct Resolution;
}  // namespace discover

using LineId = Id<struct Line>;
using PackageId = Id<struct Package>;
using UnitId = Id<struct Unit>;
using TaskId = Id<struct Task>;
using RuleId = Id<struct Rule>;
using MatrixId = Id<struct Matrix>;
using RowId = Id<struct Row>;
using FilterId = Id<struct Filter>;
using ClassId = Id<struct FileClass>;

constexpr ClassId source_class{0};
constexpr ClassId tests_class{1};
constexpr ClassId readme_class{2};  // Only where manifests are read.

// Ascending. The rows of all matrices are numbered together, in the order of the file.
using Rows = std::vector<RowId>;

// Values whose `key` is the name of a column or a variable.
using Fields = std::vector<Value>;

// A column that holds no list or mapping. `ENV.MODE` is the key MODE of the column ENV.
struct Column {
  std::string name;
  const Value* value;
};

std::vector<Column> flat_columns(const Fields& fields);

// Null if there is no such column.
const Value* find_column(const Fields& fields, std::string_view name);

// What --set gives: a value for each column.
using Settings = std::map<std::string, std::string>;

// A `where`: the rows that have these values. A row that lacks a column passes the condition on it.
struct Filter {
  struct Condition {
    std::string column;
    GlobList values;
    Place place = {};
    bool is_literal = true;  // It uses no variable of a line.
  };

  std::vector<Condition> conditions;
  Table<RowId, bool> takes = {};
};

enum class LineStatus : uint8_t { current, maintenance, retired };

struct Line {
  std::string name;
  LineStatus status = LineStatus::current;
  std::vector<uint64_t> series = {};  // Empty takes every version.
  Fields vars = {};
  std::optional<FilterId> filter = {};
  Place place = {};
};

enum class DependencyKind : uint8_t { build, runtime, test };

template <class Target>
struct Dependency {
  Target on;
  DependencyKind kind;
  Place place;
  const discover::Edge* discovered = nullptr;  // Null for one that the map or a graph file writes.
};

struct Package {
  std::string name;
  std::vector<UnitId> units = {};
  GlobList extra_paths = {};
  std::vector<Dependency<PackageId>> depends = {};
  std::vector<PackageId> ignored_depends = {};
  Fields vars = {};
  std::optional<ReleaseRule> release = {};
  GlobList shared = {};
  Place place = {};
  Place extra_paths_place = {};
  Place shared_place = {};
  std::string manager_name = {};  // What its package manager calls it. Empty if that is not known.
};

// A package on one line, or a package without lines. A retired unit has no tasks and no dependencies.
struct Unit {
  std::string name;  // "core@cu12"
  PackageId package;
  std::optional<LineId> line;
  std::optional<std::string> root;  // "" is the top.
  Place root_place;
  bool retired = false;
  std::vector<Dependency<UnitId>> depends = {};
  std::vector<TaskId> tasks = {};
  uint32_t workspace = 0;  // In `Map::workspaces`.
};

// What the packages that share a job under `per: workspace` have in common.
struct WorkspaceJob {
  std::string name;                           // "npm web"
  std::optional<std::string> directory = {};  // Unset for packages that are in no workspace.
  std::map<std::string, std::string> tools = {};
};

// A task's `if_changed` or `if_unchanged`.
struct PathCondition {
  bool wants_change;
  std::vector<GlobList> lists;
  Place place;
};

// Which earlier pass on the same inputs lets a task be left out: any, only that of its latest run, or none.
enum class ReceiptUse : uint8_t { any, last, never };

struct Task {
  std::string id;  // "core:test@cu12"
  std::string name;
  UnitId unit;
  double cost = 1;
  std::optional<FilterId> filter = {};
  Rows rows = {};  // All that it may use; never empty.
  Place place = {};
  std::vector<Id<PathCondition>> conditions = {};
  ReceiptUse receipts = ReceiptUse::any;
  std::shared_ptr<const std::string> command = {};  // For the shell. Null if the map gives none.
};

// What a rule, or `unowned`, does with a path.
struct Effect {
  enum class Kind : uint8_t { classes, tasks, all, none, error };

  Kind kind = Kind::all;
  std::vector<ClassId> classes = {};
  std::vector<TaskId> tasks = {};
  std::optional<FilterId> filter = {};
};

struct Rule {
  GlobList match;
  GlobList inside;
  GlobList outside;
  std::vector<PackageId> packages;  // Empty means any owner, or none.
  bool skip_symlinks = false;
  Effect effect;
  Place place;  // Line 0 for one that the map does not hold.

  // "paths" or "always" if it stands for that key of its tasks. It is then matched apart from the others.
  std::string_view task_key = {};

  [[nodiscard]] bool is_built_in() const { return place.line == 0; }
};

struct Row {
  MatrixId matrix;
  Fields columns;
  std::string label = {};              // Short, and unique in its matrix. Empty for an only row.
  std::optional<FilterId> needs = {};  // Its matrix's `needs_rows`, with this row's values put in.
};

enum class JobPer : uint8_t { task, row, line, workspace };

// What a plan is made for.
enum class Event : uint8_t { pull_request, merge_group, push, schedule, manual, release };
constexpr std::array<std::string_view, 6> event_names = {"pull_request", "merge_group", "push",
                                                         "schedule",     "manual",      "release"};

// An entry of `keep_for`.
struct KeptRows {
  GlobList paths;
  Rows rows;
  Place place;
};

// What the few rows that a task runs on must show between them, and on which events.
struct SampleRule {
  std::vector<std::string> cover;  // With the columns of `pairs`, which come first.
  size_t paired = 0;
  Rows keep = {};
  Place place = {};
  std::vector<KeptRows> keep_for = {};
  std::vector<Event> events = {Event::pull_request};  // Ascending, as a change meets them.
};

// Each part of a matrix with `split` is a matrix of its own.
struct Matrix {
  std::string name;
  std::string written_name = {};  // Its key in the map, which such parts share.
  JobPer per = JobPer::task;
  uint32_t shards = 1;
  std::vector<std::string> job_ids = {};
  Rows rows = {};
  Place place = {};
  std::vector<Event> events = {};  // Empty for all.
  std::optional<SampleRule> sample = {};

  [[nodiscard]] bool is_for(Event event) const { return events.empty() || std::ranges::count(events, event) != 0; }
  [[nodiscard]] bool is_sampled_on(Event event) const {
    return sample && std::ranges::count(sample->events, event) != 0;
  }

  // The later events that run what its sample defers on this one, the nearest first.
  [[nodiscard]] std::vector<Event> events_deferred_to(Event event) const;
};

struct Override {
  enum class Trigger : uint8_t { label, title };

  Trigger trigger = Trigger::label;
  std::string text;
  std::vector<TaskId> force;
  std::vector<TaskId> skip;
};

// One of `inputs`, `needs`, `with` and `unless`, for all tasks. The first nodes are the tasks, by id.
// `deps:name` is never written out, which would be quadratic on a chain: it leads to a group node
// for each direct dependency, which leads to that unit's `name` and to its own dependencies' groups.
struct Relation {
  // A node after the tasks: a group, or in `inputs` a class of one unit's files.
  struct Extra {
    UnitId unit;
    std::optional<ClassId> files;
  };

  Graph forward;
  Graph backward;
  uint32_t task_count = 0;
  std::vector<Extra> extras;
  // By class, then by unit; 0 where no task has those files as an input, and empty for a whole class.
  Table<ClassId, std::vector<uint32_t>> class_nodes;

  [[nodiscard]] bool is_task(uint32_t node) const { return node < task_count; }
  [[nodiscard]] const Extra& extra(uint32_t node) const { return extras[node - task_count]; }

  [[nodiscard]] std::optional<uint32_t> class_node(UnitId unit, ClassId files) const {
    const std::vector<uint32_t>& nodes = class_nodes[files];
    return nodes.empty() || nodes[unit.index] == 0 ? std::nullopt : std::optional(nodes[unit.index]);
  }

  // Visits the tasks that `from` names, through groups, unless an earlier walk with this `seen` has met them.
  void visit_named(TaskId from, std::vector<bool>& seen, const std::function<void(TaskId)>& visit) const;
};

struct MapOrigin;

struct Map {
  std::string file_name;
  Value document;  // As parsed, for fingerprints: comments and layout play no part.

  Table<LineId, Line> lines;
  Table<PackageId, Package> packages;
  Table<UnitId, Unit> units;
  Table<TaskId, Task> tasks;
  Table<ClassId, std::string> classes;
  Table<RuleId, Rule> rules;
  Table<MatrixId, Matrix> matrices;
  Table<RowId, Row> rows;
  Table<FilterId, Filter> filters;
  Table<Id<PathCondition>, PathCondition> conditions;

  // The last unit, of a package that has no name in the map: it holds the `repo_tasks`, and owns no file.
  std::optional<UnitId> repository;

  // The caller fills these in, from the manifests, if a matrix has `per: workspace`.
  std::vector<WorkspaceJob> workspaces = {{"other"}};

  std::vector<std::string> task_names;  // With those that only retired units have.
  std::unordered_map<std::string, PackageId, TextHash, std::equal_to<>> package_by_name;

  Relation inputs;
  Relation needs;
  Relation with;
  Relation unless;
  std::vector<TaskId> task_order;  // Each after what it needs, and after its package's dependencies.

  Effect unowned;
  Place unowned_place;
  std::optional<GlobList> symlinks;  // Where links are looked for; everywhere if absent.
  std::vector<Override> overrides;
  GlobList branches;                                                         // Empty means the default branch.
  std::optional<std::pair<std::string, std::string>> pull_request_branches;  // Before and after the number.
  uint32_t receipt_days = 7;

  // With `discover`, the packages are those of one commit, and the map holds for that commit alone.
  std::shared_ptr<const discover::Discovered> discovered;
  std::vector<PackageId> package_of_discovered;                              // By discovered package.
  std::array<ClassId, 3> class_of_discovered;                                // By discover::FileClass.
  std::multimap<std::string_view, const discover::Resolution*> resolutions;  // By each of their paths.
  std::string runs_everything;              // Why any change does, if discovery may have missed something.
  bool is_default = false;                  // The repository has no map, and this one stands in for it.
  std::shared_ptr<const MapOrigin> origin;  // Set by the caller, to load it again for another commit.

  // The files that the map reads, to which the caller adds the map's own path. A change to one selects everything.
  std::vector<std::string> own_files;
  std::vector<Problem> warnings;

  // A warning for each column that a `where` names and no row has. It does not hold if --set gives the column.
  std::vector<std::pair<std::string, Problem>> unknown_columns;

  [[nodiscard]] const Unit& unit_of(TaskId task) const { return units[tasks[task].unit]; }
  [[nodiscard]] const Package& package_of(TaskId task) const { return packages[unit_of(task).package]; }

  [[nodiscard]] bool is_repo_task(TaskId task) const { return tasks[task].unit == repository; }

  // `symlinks` as git/ takes it: null is everywhere.
  [[nodiscard]] const GlobList* where_links() const { return symlinks ? &*symlinks : nullptr; }

  // "ciplan.yml:12", or the name alone without a line.
  [[nodiscard]] std::string locate(Place place) const;

  [[nodiscard]] bool takes(std::optional<FilterId> filter, RowId row) const {
    return !filter || filters[*filter].takes[row];
  }

  [[nodiscard]] std::vector<Problem> warnings_given(const Settings& settings) const;

  [[nodiscard]] const Matrix& matrix_of(RowId row) const { return matrices[rows[row].matrix]; }
  [[nodiscard]] Rows rows_before_split(const Matrix& matrix) const;
  [[nodiscard]] bool samples_on(Event event) const;

  // Of all the units that have one. Lines may share a root, which then comes several times.
  [[nodiscard]] std::vector<std::string> roots() const;

  // The lines that are not retired and whose `where` takes the row.
  [[nodiscard]] std::vector<LineId> lines_fitting(RowId row) const;
};

// Calls `visit` with the units that a unit on `line` means when it names a package: the package's unit on that line if
// it has one, and otherwise all its units. Retired units are left out.
template <class Visit>
void for_units_meant(const Map& map, std::optional<LineId> line, PackageId package, const Visit& visit) {
  const std::vector<UnitId>& units = map.packages[package].units;
  const auto on_line = [&](UnitId unit) { return map.units[unit].line == line; };
  const bool has_line = std::ranges::any_of(units, on_line);
  for (const UnitId unit : units) {
    if (!map.units[unit].retired && (!has_line || on_line(unit))) visit(unit);
  }
}

inline std::string_view name_of(Event event) { return event_names.at(static_cast<size_t>(event)); }
std::string_view name_of(LineStatus status);
std::string_view name_of(DependencyKind kind);

// A root as users write it: "." for the top.
std::string_view shown_root(const std::string& root);

// As they were written.
std::vector<std::string> patterns_of(const GlobList& globs);

inline bool holds(const Rows& rows, RowId row) { return std::ranges::binary_search(rows, row); }

}  // namespace ciplan
