// Reads `matrices` with their `split`, or makes one matrix for each task name.
#include <algorithm>
#include <set>

#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

// Collects what a job of this matrix holds besides its row, so that no column can hide it.
void collect_job_fields(Loader& loader, MatrixId id) {
  const Map& map = loader.map;
  const JobPer per = map.matrices[id].per;
  std::vector<std::string> own = {"name", "tasks", "packages", "ciplan"};
  const bool has_line = per == JobPer::task || per == JobPer::line;
  if (has_line) own.insert(own.end(), {"line", "status"});
  if (per == JobPer::task) own.insert(own.end(), {"package", "task", "root"});
  std::map<std::string, std::string> fields;
  for (const std::string& name : own) fields[name] = concat("the job's own field '", name, '\'');

  const auto check_variables = [&](const Fields& vars, const std::map<std::string, std::string>& taken,
                                   const std::string& owner) {
    std::map<std::string, std::string> added;
    loader.spend(10 * vars.size(), map.matrices[id].place);
    for (const Value& variable : vars) {
      const auto [entry, fresh] =
          added.try_emplace(lowercase(variable.key), concat("the variable ", in_quotes(variable.key), " of ", owner));
      const auto other = taken.find(entry->first);
      if (fresh && other == taken.end()) continue;
      loader.reader.report(
          variable.key_place,
          concat("the variable ", in_quotes(variable.key), " collides with ", fresh ? other->second : entry->second),
          "rename one; GitHub ignores letter case in a matrix");
    }
    return added;
  };
  loader.job_fields = fields;
  for (const Line& line : map.lines) {
    if (!has_line || line.status == LineStatus::retired) continue;
    loader.job_fields.merge(check_variables(line.vars, fields, "the line " + line.name));
  }
  for (const TaskId task : loader.matrix_tasks[id]) {
    const Package& package = map.package_of(task);
    if (per != JobPer::task || package.vars.empty()) continue;
    std::map<std::string, std::string> taken = fields;
    if (const std::optional<LineId> line = map.unit_of(task).line) {
      taken.merge(check_variables(map.lines[*line].vars, fields, "the line " + map.lines[*line].name));
    }
    loader.job_fields.merge(check_variables(package.vars, taken, "the package " + package.name));
  }
  loader.job_fields.erase("name");  // A row's own name wins.
}

void report_misplaced_row(Loader& loader, const Value& split, RowId row, const std::vector<std::string>& parts) {
  const std::string described = describe_row(loader.map, row);
  if (parts.empty()) {
    loader.reader.report(split.key_place, concat("no entry of 'split' matches ", described),
                         "add one, or exclude the row; it must have all the columns of its entry");
  } else {
    loader.reader.report(split.key_place, concat(join_some(parts, 4), " of 'split' all match ", described),
                         "narrow the entries, so that each row is in one");
  }
}

// Reads the `split` of the matrix that was added last, and puts its parts in its place. A row that fell into no part
// would never run, so each must be in exactly one.
void split_matrix(Loader& loader, MatrixId id, const Value& text) {
  const Value& split = text["split"];
  if (!is_given(split)) return;
  Map& map = loader.map;
  Reader& reader = loader.reader;
  if (is_given(text["jobs"])) {
    reader.report(text["jobs"].key_place, "'jobs' does not go with 'split'",
                  "remove it, and name each entry of 'split' after its job in the workflow");
  }
  if (split.items.empty() && !split.is_scalar())
    reader.report(split.key_place, "'split' names no matrix",
                  "give each job's id its rows, as in {linux: {os: linux}}");

  Matrix whole = map.matrices[id];
  const Rows rows = std::exchange(whole.rows, {});
  const std::vector<TaskId> tasks = loader.matrix_tasks[id];
  std::vector<std::pair<MatrixId, Filter>> parts;
  for (const Value& entry : reader.mapping(split)) {
    reader.check_name(entry.key, entry.key_place, "matrix");
    loader.spend(100 + tasks.size() + (rows.size() * (1 + text["sample"]["keep_for"].items.size())), entry.key_place);
    if (!parts.empty()) loader.matrix_tasks.add(tasks);
    const MatrixId part = parts.empty() ? id : map.matrices.add({});
    map.matrices[part] = whole;
    map.matrices[part].name = entry.key;
    map.matrices[part].job_ids = {entry.key};
    parts.emplace_back(part, read_conditions(reader, entry));
  }
  if (parts.empty()) return;
  for (const RowId row : rows) {
    std::vector<std::string> matching;
    for (const auto& [part, filter] : parts) {
      if (!has_all(loader, map.rows[row].columns, filter)) continue;
      matching.push_back(in_quotes(map.matrices[part].name));
      map.rows[row].matrix = part;
      map.matrices[part].rows.push_back(row);
    }
    if (matching.size() == 1) continue;
    report_misplaced_row(loader, split, row, matching);
    return;
  }
}

void add_matrix(Loader& loader, Matrix matrix, std::vector<TaskId> tasks, const Value& text) {
  if (matrix.job_ids.empty()) matrix.job_ids = {matrix.name};
  matrix.written_name = matrix.name;
  loader.spend(100 + loader.map.lines.size(), matrix.place);
  const MatrixId id = loader.map.matrices.add(std::move(matrix));
  loader.matrix_tasks.add(std::move(tasks));
  collect_job_fields(loader, id);
  read_rows(loader, id, text);
  read_sample(loader, id, text["sample"]);
  read_needs_rows(loader, id, text["needs_rows"]);
  split_matrix(loader, id, text);
}

void read_matrix(Loader& loader, const Value& text) {
  Reader& reader = loader.reader;
  reader.check_name(text.key, text.key_place, "matrix");
  reader.expect_keys(
      text, {"tasks", "axes", "rows", "exclude", "per", "shards", "jobs", "events", "sample", "needs_rows", "split"});
  Matrix matrix{.name = text.key, .place = text.key_place};
  const std::optional<size_t> per = reader.choice(text["per"], {"task", "row", "line", "workspace"});
  matrix.per = static_cast<JobPer>(per.value_or(0));
  matrix.shards = reader.positive_integer(text["shards"]).value_or(1);
  const bool takes_shards = matrix.per == JobPer::row || matrix.per == JobPer::workspace;
  if (is_given(text["shards"]) && !takes_shards && (per || !is_given(text["per"]))) {
    reader.report(text["shards"].key_place, "'shards' goes with 'per: row' or 'per: workspace'", "add 'per: row'");
  }
  for (const Value& item : Reader::list(text["jobs"])) {
    if (const std::optional<std::string> id = reader.text(item)) matrix.job_ids.push_back(*id);
  }
  if (is_given(text["jobs"]) && Reader::list(text["jobs"]).empty()) {
    reader.warn(text["jobs"].key_place, concat("'jobs' is empty, so the gate looks for the job ", in_quotes(text.key)),
                "list the ids of the workflow's jobs that run this matrix, or remove the key");
  }
  if (is_given(text["events"]) && Reader::list(text["events"]).empty()) {
    reader.report(text["events"].key_place, "'events' names no event, so the matrix would never run",
                  "name some, or remove it");
  }
  matrix.events = read_events(reader, text["events"]);
  const Value own_name{.kind = Value::Kind::string, .text = text.key, .place = text.key_place};
  const bool named_after_task = std::ranges::count(loader.map.task_names, text.key) != 0;
  if (Reader::list(text["tasks"]).empty() && (is_given(text["tasks"]) || !named_after_task)) {
    reader.report(text.key_place, concat("the matrix ", in_quotes(text.key), " has no tasks"),
                  "add selectors, such as 'tasks: [test]'");
  }
  add_matrix(loader, std::move(matrix),
             loader.selected_by(!is_given(text["tasks"]) && named_after_task ? own_name : text["tasks"]), text);
}

// Each name as it is written, by its lower case.
using MatrixNames = std::map<std::string, std::string>;

void claim_name(Reader& reader, const Value& text, MatrixNames& names) {
  const auto [entry, fresh] = names.try_emplace(lowercase(text.key), text.key);
  if (fresh) return;
  if (entry->second == text.key) {
    reader.report(text.key_place, concat("there is already a matrix ", in_quotes(text.key)), "rename one");
  } else {
    reader.report(text.key_place,
                  concat("the matrix ", in_quotes(text.key), " differs from another only in letter case"),
                  "rename one; GitHub ignores letter case in an output");
  }
}

void add_matrices_of_repo_tasks(Loader& loader, MatrixNames& names) {
  const Map& map = loader.map;
  if (!map.repository) return;
  std::set<TaskId> taken;
  for (const std::vector<TaskId>& tasks : loader.matrix_tasks)
    std::ranges::copy_if(tasks, std::inserter(taken, taken.end()), [&](TaskId task) { return map.is_repo_task(task); });
  for (const TaskId task : map.units[*map.repository].tasks) {
    if (!taken.contains(task) && names.try_emplace(lowercase(map.tasks[task].name)).second)
      add_matrix(loader, {.name = map.tasks[task].name, .place = map.tasks[task].place}, {task}, {});
  }
}

}  // namespace

std::vector<Event> read_events(Reader& reader, const Value& names) {
  std::vector<Event> events;
  for (const Value& item : Reader::list(names)) {
    const std::optional<std::string> name = reader.text(item);
    const auto* const found = std::ranges::find(event_names, name.value_or(""));
    if (found != event_names.end()) {
      events.push_back(static_cast<Event>(found - event_names.begin()));
    } else if (name) {
      reader.report_unknown(item.place, "event", *name, {event_names.begin(), event_names.end()});
    }
  }
  return events;
}

void read_matrices(Loader& loader) {
  if (const Value& matrices = loader.document["matrices"]; !matrices.is_null()) {
    MatrixNames names;
    for (const Value& text : loader.reader.mapping(matrices)) {
      claim_name(loader.reader, text, names);
      for (const Value& part : text["split"].items) {
        if (part.key != text.key && text["split"].is_mapping()) claim_name(loader.reader, part, names);
      }
      read_matrix(loader, text);
    }
    add_matrices_of_repo_tasks(loader, names);
    return;
  }
  std::map<std::string_view, std::vector<TaskId>> by_name;
  for (const TaskId task : loader.map.tasks.ids()) by_name[loader.map.tasks[task].name].push_back(task);
  for (const std::string& name : loader.map.task_names) add_matrix(loader, {.name = name}, by_name[name], {});
}

}  // namespace ciplan
