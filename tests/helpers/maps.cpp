#include "helpers/maps.h"

#include <stdexcept>

#include "formats/yaml.h"
#include "map/load/load.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::testing {

Map map_of(const std::string& text, const std::string& rows) {
  ParsedFile file{{"rows.yml", rows}, {}};
  return load_map({"ciplan.yml", "version: 1\n" + text}, [&](const std::string& /*path*/) -> const ParsedFile* {
    if (rows.empty()) return nullptr;
    if (file.document.is_null()) file.document = parse_yaml(file.source);
    return &file;
  });
}

std::string mistakes_of(const std::string& text, const std::string& rows) {
  Names lines;
  try {
    map_of(text, rows);
  } catch (const Error& error) {
    for (const Problem& problem : error.problems()) {
      lines.push_back(concat(problem.place.line, ':', problem.place.column, ' ', problem.message, " | ", problem.hint));
    }
  }
  return join(lines, "\n");
}

ChangedPaths files(const Names& paths) {
  ChangedPaths changed;
  for (const std::string& path : paths) changed.push_back({path});
  return changed;
}

std::string ids(const Map& map, const Plan& plan, Action action) {
  Names names;
  for (const PlannedTask& task : plan.tasks) {
    if (task.action == action) names.push_back(map.tasks[task.task].id);
  }
  return join(names, " ");
}

std::string runs(const Map& map, const Names& paths) { return ids(map, make_plan(map, {files(paths)})); }

const PlannedTask& planned(const Map& map, const Plan& plan, const std::string& id) {
  for (const PlannedTask& task : plan.tasks) {
    if (map.tasks[task.task].id == id) return task;
  }
  throw std::runtime_error(id + " is not in the plan");
}

std::string project_file(const std::string& path) { return read_file(CIPLAN_SOURCE_DIR "/" + path); }

}  // namespace ciplan::testing
