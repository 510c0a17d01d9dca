// What the stages of `resolve_map` share. Private to this folder. Each stage adds its part to `Loader::map`. It reports
// a mistake through `Loader::reader` and goes on without the value, so that one run lists all the mistakes.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "map/load/load.h"
#include "map/load/reader.h"

namespace ciplan {

// The keys of one task as written, after a package's changes. Null where a key was never given.
struct TaskSpec {
  std::string name;
  Place place;
  const Value* inputs = nullptr;
  const Value* needs = nullptr;
  const Value* with = nullptr;
  const Value* unless = nullptr;
  const Value* where = nullptr;
  const Value* paths = nullptr;
  const Value* always = nullptr;
  const Value* if_changed = nullptr;
  const Value* if_unchanged = nullptr;
  std::shared_ptr<const std::string> command = {};
  double cost = 1;
  ReceiptUse receipts = ReceiptUse::last;  // A task that the map defines may deploy, and only the last deploy is live.
};

struct Loader {
  const Value& document;
  const RowsFiles& rows_files;
  std::vector<Problem>& problems;
  Reader reader;
  const std::vector<std::string>& later_packages;
  Map map = {};

  std::span<const Value> package_specs = {};  // By package: the entries of `packages`, or else `merged_packages`.
  std::vector<Value> merged_packages = {};
  std::map<PackageId, std::string> discovered_roots = {};  // For the packages whose text gives none.
  bool reads_manifests = false;

  std::vector<TaskSpec> task_specs = {};  // Also of tasks that only retired units would have.
  Table<TaskId, uint32_t> spec_of_task = {};
  Table<MatrixId, std::vector<TaskId>> matrix_tasks = {};
  std::map<std::pair<const Value*, std::optional<LineId>>, std::optional<FilterId>> filter_of_text = {};
  std::vector<std::pair<ClassId, Place>> class_uses = {};  // Each name in an `as`.
  Table<ClassId, bool> class_is_input = {};
  std::map<std::string, std::string> job_fields = {};  // Of the matrix being read: lower-case name to what it is.
  size_t steps_spent = 0;
  size_t row_bytes = 0;
  size_t rows_file_bytes = 0;

  // Counts work that can grow faster than the file, and throws past `limits::steps`. The weights that callers give are
  // rough, and only bound the time of a hostile map.
  void spend(size_t steps, Place place);

  std::optional<LineId> line_named(std::string_view name, Place place);

  // A name of a package, or a glob of such names, with or without `!`.
  struct PackagePattern {
    std::string pattern;
    Place place;
    DependencyKind kind = DependencyKind::build;
  };

  // In the order of the list. No glob takes `self`.
  std::vector<Dependency<PackageId>> packages_in(const std::vector<PackagePattern>& list,
                                                 std::optional<PackageId> self = {});
  std::vector<PackageId> packages_in(const Value& list);

  // The tasks of a list of selectors, by id.
  std::vector<TaskId> selected_by(const Value& selectors);
};

// For `parse_map`.
void read_discover_request(Reader& reader, MapSpec& spec);
std::vector<std::string> roots_written(const Value& package);

// The stages, in order.
void read_lines(Loader& loader);
void discover_packages(Loader& loader);
void read_packages(Loader& loader);
void read_tasks(Loader& loader);
void read_rules(Loader& loader);
void link_tasks(Loader& loader);
void check_classes(Loader& loader);
void add_discovered_rules(Loader& loader);
void read_task_paths(Loader& loader);
void order_tasks(Loader& loader);
void read_matrices(Loader& loader);
void apply_filters(Loader& loader);
void place_tasks(Loader& loader);
void add_warnings(Loader& loader);

// Gives the packages, once they are read, the edges of their manifests and of `discover.depends`.
void add_discovered_edges(Loader& loader);

std::optional<ReleaseRule> read_release(Loader& loader, const Value& package, bool has_root);

// Reads a `where`. For a task's, `${name}` stands for a variable of `line`.
std::optional<FilterId> read_filter(Loader& loader, const Value& where, const Value* as_written = nullptr);
std::optional<FilterId> read_task_filter(Loader& loader, const Value& where, std::optional<LineId> line);
Filter read_conditions(Reader& reader, const Value& where);

// The values that some rows have, by column.
using ColumnValues = std::map<std::string, std::set<std::string>>;
void note_values(ColumnValues& values, const Fields& row);
ColumnValues values_of(const Map& map, const Rows& rows);
std::string hint_for_column(std::string_view column, const ColumnValues& values);

// "the row {os: linux, python: 3.12}"
std::string describe_row(const Map& map, RowId row);

// "'os' must be mac, and the rows have linux, windows", for the conditions that keep these rows out.
std::string describe_misfit(const Map& map, const std::vector<std::optional<FilterId>>& filters, const Rows& rows);

// What `{file: PATH, key: DOTTED.KEY}` leads to.
struct FilePart {
  const ParsedFile* file;
  const Value* value;
  const Value* parent;  // Null for the whole file.
};

// Nothing after a mistake, which is reported with `what` as the file's name. The file joins `own_files`.
std::optional<FilePart> read_file_part(Loader& loader, const Value& text, std::string_view what);

// For a file that the map names, and the repository lacks.
void report_absent_file(Reader& reader, const std::string& path, Place place, std::string_view what);

// Follows a dotted key. Null if it leads nowhere.
const Value* find_dotted(const Value& mapping, std::string_view key);

// Replaces each `${name}`, and `${name:2}` with the value's first two dotted parts. False if `find` gives null.
bool substitute_variables(Value& value, const std::function<const Value*(const std::string& name, Place place)>& find);

// The rows of one matrix: the product of `axes` and `rows`, less `exclude`.
void read_rows(Loader& loader, MatrixId matrix, const Value& text);

// Whether the row has all the columns of an entry of `exclude` or `keep`, and matches them.
bool has_all(Loader& loader, const Fields& row, const Filter& entry);

// A list of names of events.
std::vector<Event> read_events(Reader& reader, const Value& names);

void read_sample(Loader& loader, MatrixId id, const Value& text);

// Gives each row of the matrix its own filter.
void read_needs_rows(Loader& loader, MatrixId id, const Value& text);

// Once the tasks have their rows: each must find a row of every task that it needs.
void check_needed_rows(Loader& loader);

// A rule's `where` selects the users of its tasks on the rows that it takes. This adds the rows that need one of those.
void widen_rules_to_needing_rows(Loader& loader);

}  // namespace ciplan
