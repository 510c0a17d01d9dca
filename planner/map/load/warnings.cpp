// What loads, but cannot mean what its author meant. Plans show these too, since each could skip work.
#include <algorithm>

#include "map/limits.h"
#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

// Such a task is usually one whose `inputs` were forgotten, and a change would never run it.
void warn_of_unreachable_tasks(Loader& loader) {
  Map& map = loader.map;
  std::map<std::string_view, bool> reachable;
  for (const TaskId task : map.tasks.ids()) {
    const TaskSpec& text = loader.task_specs[loader.spec_of_task[task]];
    reachable[text.name] |= text.inputs != nullptr || text.needs != nullptr ||
                            !map.needs.backward.targets(task.index).empty() ||
                            !map.with.backward.targets(task.index).empty();
  }
  if (std::ranges::all_of(reachable, [](const auto& entry) { return entry.second; })) return;
  const auto mark = [&](const std::vector<TaskId>& tasks) {
    for (const TaskId task : tasks) reachable[map.tasks[task].name] = true;
  };
  for (const Rule& rule : map.rules) mark(rule.effect.tasks);
  for (const Override& entry : map.overrides) mark(entry.force);
  mark(map.unowned.tasks);
  for (const Task& task : map.tasks) {
    if (std::exchange(reachable[task.name], true)) continue;
    loader.reader.warn(task.place,
                       concat("the task ", in_quotes(task.name), " has no inputs, so only a full plan runs it"),
                       task.unit == map.repository ? "add 'paths' or 'always: true', or 'inputs: []' if that is meant"
                                                   : "add 'inputs: [source]', or 'inputs: []' if that is meant");
  }
}

void warn_of_unmatched_conditions(Loader& loader) {
  Map& map = loader.map;
  if (map.filters.empty()) return;
  ColumnValues values;
  for (const Row& row : map.rows) note_values(values, row.columns);
  Table<FilterId, bool> is_retired(map.filters.size());
  for (const Line& line : map.lines) {
    if (line.filter) is_retired[*line.filter] = line.status == LineStatus::retired;
  }
  std::set<std::pair<uint32_t, uint32_t>> seen;  // A task's `where` is read once for each line.
  for (const FilterId filter : map.filters.ids()) {
    for (const auto& [column, globs, place, is_literal] : map.filters[filter].conditions) {
      if (is_retired[filter] || !seen.emplace(place.line, place.column).second) continue;
      const auto found = values.find(column);
      if (found == values.end() && map.unknown_columns.size() < limits::problems) {
        map.unknown_columns.emplace_back(
            column, problem_at(loader.reader.file(), place,
                               concat("no row has the column ", in_quotes(column), ", so this 'where' takes every row"),
                               hint_for_column(column, values)));
      }
      if (found == values.end() || !is_literal) continue;
      for (const Glob& glob : globs.included) {
        if (std::ranges::any_of(found->second, [&](const std::string& text) { return glob.matches(text); })) continue;
        loader.reader.warn(place,
                           concat("no row has ", in_quotes(glob.pattern()), " in the column ", in_quotes(column)),
                           suggest(glob.pattern(), {found->second.begin(), found->second.end()}));
      }
    }
  }
}

// With an owner, a lockfile or a workflow selects that owner alone.
void warn_of_owners_of_everything(Loader& loader) {
  const Map& map = loader.map;
  if (map.unowned.kind == Effect::Kind::none) return;
  for (const Package& package : map.packages) {
    if (std::ranges::none_of(package.extra_paths.included, [](const Glob& glob) { return glob.covers(""); })) continue;
    loader.reader.warn(package.extra_paths_place,
                       concat("these 'extra_paths' give every file the owner ", in_quotes(package.name),
                              ", so 'unowned' no longer applies"),
                       "name only the package's own files, or write 'unowned: none' if that is meant");
  }
}

void warn_of_nothing_owned(Loader& loader) {
  const Map& map = loader.map;
  if (!map.package_by_name.empty() || is_given(loader.document["unowned"]) || is_given(loader.document["rules"]))
    return;
  loader.reader.warn(loader.document["repo_tasks"].key_place,
                     "no package owns any file, so every change runs everything",
                     "add 'unowned: none' to run only what 'paths' selects, or 'unowned: all' if that is meant");
}

}  // namespace

void add_warnings(Loader& loader) {
  warn_of_unreachable_tasks(loader);
  warn_of_unmatched_conditions(loader);
  warn_of_owners_of_everything(loader);
  warn_of_nothing_owned(loader);
  std::vector<Problem>& warnings = loader.map.warnings;
  std::ranges::copy(loader.reader.warnings(), std::back_inserter(warnings));
  if (loader.map.discovered) std::ranges::copy(loader.map.discovered->warnings, std::back_inserter(warnings));
}

}  // namespace ciplan
