#include "compat/workplan.h"

#include <algorithm>
#include <map>

#include "formats/json.h"
#include "formats/yaml.h"
#include "map/load/load.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan::compat {
namespace {

using Members = std::map<std::string, Value>;

Value text(std::string content) { return {.kind = Value::Kind::string, .text = std::move(content)}; }
Value flag(bool on) { return {.kind = Value::Kind::boolean, .text = on ? "true" : "false"}; }

Value object(const Members& members) {
  Value mapping{.kind = Value::Kind::mapping};
  for (const auto& [key, value] : members) mapping.items.emplace_back(value).key = key;
  return mapping;
}

Value& member(Value& mapping, const std::string& key) {
  const auto found = std::ranges::find(mapping.items, key, &Value::key);
  if (found != mapping.items.end()) return *found;
  mapping.kind = Value::Kind::mapping;
  return mapping.items.emplace_back(Value{.key = key});
}

void replace_member(Value& mapping, const std::string& key, Value value) {
  value.key = key;
  member(mapping, key) = std::move(value);
}

}  // namespace

Map load_workplan_map(const SourceFile& map_file, const std::vector<BindingsRoot>& roots) {
  Members lines;
  Members bindings_roots;
  Value line_names{.kind = Value::Kind::list};
  for (const BindingsRoot& root : roots) {
    lines[root.line()] = object({{"status", text(root.status)},
                                 {"series", text(root.series)},
                                 {"vars", object({{"toolkit", text(root.toolkit)}})}});
    bindings_roots[root.line()] = text(root.root);
    line_names.items.push_back(text(root.line()));
  }
  Members matrices;
  for (const char* system : {"linux", "windows"}) {
    matrices[system] = object({{"tasks", text("all")}, {"per", text("row")}, {"axes", object({{"os", text(system)}})}});
  }
  Value document = parse_yaml(map_file);
  replace_member(document, "lines", object(lines));
  replace_member(document, "matrices", object(matrices));
  Value& packages = member(document, "packages");
  replace_member(member(packages, "bindings"), "root", object(bindings_roots));
  for (const char* package : {"core", "python"}) replace_member(member(packages, package), "lines", line_names);
  Map map = load_map(map_file, std::move(document));
  map.unknown_columns.clear();  // They may be those of the matrices that were replaced.
  return map;
}

Value make_workplan(const Map& map, const Plan& plan, const std::vector<BindingsRoot>& roots,
                    const std::string& merge_base, const std::string& baseline_run) {
  Table<TaskId, bool> running(map.tasks.size());
  for (const PlannedTask& task : plan.tasks) running[task.task] = task.action == Action::run;
  const auto runs = [&](const std::string& selector) {
    return std::ranges::any_of(select_tasks(map, selector), [&](TaskId task) { return running[task]; });
  };
  const auto needs = [&](const std::string& package, const std::string& line) {
    return Members{{"needs_build", flag(runs(concat(package, ":build@", line)))},
                   {"needs_test", flag(runs(concat(package, ":test@", line)))}};
  };
  const auto by_line = [&](const std::string& package, bool keyed_by_root) {
    Members children;
    for (const BindingsRoot& root : roots)
      children[keyed_by_root ? root.root : root.line()] = object(needs(package, root.line()));
    Members module = needs(package, "*");
    module[keyed_by_root ? "package_roots" : "cuda_majors"] = object(children);
    return object(module);
  };

  Members platforms;
  for (const MatrixId system : map.matrices.ids())
    platforms[map.matrices[system].name] = flag(!plan.jobs[system].empty());
  Members sdists;
  Members tested;
  for (const BindingsRoot& root : roots) {
    sdists[root.root] = flag(runs("sdist@" + root.line()) || runs("pathfinder:sdist"));
    tested[root.line()] = flag(runs("test@" + root.line()) || runs("pathfinder:test"));
  }
  const bool reuses = plan.mode == Mode::selective;
  return object({
      {"baseline", object({{"run_id", text(reuses ? baseline_run : "")}, {"sha", text(reuses ? merge_base : "")}})},
      {"jobs", object({{"core_api_checks", flag(runs("core:api-check"))},
                       {"platforms", object(platforms)},
                       {"sdist_package_roots", object(sdists)},
                       {"sdist_tests", flag(runs("sdist"))},
                       {"test_cuda_majors", object(tested)}})},
      {"merge_base", text(merge_base)},
      {"modules", object({{"bindings", by_line("bindings", true)},
                          {"core", by_line("core", false)},
                          {"pathfinder", object(needs("pathfinder", "*"))},
                          {"python", by_line("python", true)}})},
      {"sources", object({{"pathfinder", text(plan.mode == Mode::release ? "published" : "artifact")}})},
  });
}

std::string workplan_line(const Value& workplan) { return json_text(workplan); }

std::string workplan_summary(const Value& workplan) { return json_text(workplan, JsonLayout::indented); }

}  // namespace ciplan::compat
