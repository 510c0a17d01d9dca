#include "engine/explain/why_not.h"

#include <algorithm>
#include <map>
#include <set>

#include "support/text.h"

namespace ciplan {
namespace {

// The nodes that are reached through groups, nearest first. Nothing is followed past a task.
std::vector<uint32_t> reached_through_groups(const Relation& relation, const Graph& graph, TaskId from) {
  std::vector<uint32_t> reached = {from.index};
  std::vector<bool> seen(graph.size());
  seen[from.index] = true;
  for (size_t next = 0; next < reached.size(); ++next) {
    if (next > 0 && relation.is_task(reached[next])) continue;
    for (const uint32_t target : graph.targets(reached[next])) {
      if (!seen[target]) reached.push_back(target);
      seen[target] = true;
    }
  }
  reached.erase(reached.begin());
  return reached;
}

std::vector<std::string> related_tasks(const Map& map, const Relation& relation, const Graph& graph, TaskId task) {
  std::vector<std::string> ids;
  for (const uint32_t node : reached_through_groups(relation, graph, task)) {
    if (relation.is_task(node)) ids.push_back(map.tasks[TaskId{node}].id);
  }
  return ids;
}

std::map<ClassId, std::vector<UnitId>> inputs_of(const Map& map, TaskId task) {
  std::map<ClassId, std::vector<UnitId>> inputs;
  for (const uint32_t node : reached_through_groups(map.inputs, map.inputs.forward, task)) {
    const Relation::Extra& extra = map.inputs.extra(node);
    if (extra.files) inputs[*extra.files].push_back(extra.unit);
  }
  return inputs;
}

std::string any_of_these(std::vector<std::string> names, size_t most) {
  if (names.size() == 1) return names[0];
  std::string last = names.size() > most ? concat(names.size() - most, " more") : names.back();
  names.resize(std::min(names.size() - 1, most));
  return concat(join(names, ", "), " or ", last);
}

void add_rule_triggers(const Map& map, TaskId task, Steps& steps) {
  const auto reaches = [&](const Effect& effect) {
    if (effect.kind == Effect::Kind::all) return true;
    return std::ranges::count(effect.tasks, task) != 0 &&
           std::ranges::any_of(map.tasks[task].rows, [&](RowId row) { return map.takes(effect.filter, row); });
  };
  for (const Rule& rule : map.rules) {
    if (!reaches(rule.effect)) continue;
    if (rule.task_key == "always") {
      steps.push_back({Step::Kind::rule, "any path changes", rule.place});
      continue;
    }
    steps.push_back({Step::Kind::rule,
                     concat("a path fits '", globs_of(rule), '\'', rule.effect.filter ? "; then it runs" : "",
                            rows_phrase(map, rule.effect.filter)),
                     rule.place});
  }
  if (reaches(map.unowned))
    steps.push_back({Step::Kind::rule, "a path changes that no package or rule claims", map.unowned_place});
}

}  // namespace

Steps triggers_of(const Map& map, TaskId task, size_t most) {
  Steps steps;
  const Place place = map.tasks[task].place;
  for (const auto& [files, units] : inputs_of(map, task)) {
    std::vector<std::string> names;
    for (const UnitId unit : units) names.push_back(map.units[unit].name);
    steps.push_back(
        {Step::Kind::input, concat('\'', map.classes[files], "' changes in ", any_of_these(names, most)), place});
  }
  const auto add_related = [&](Step::Kind kind, const Relation& relation, const Graph& graph, std::string_view what) {
    const std::vector<std::string> ids = related_tasks(map, relation, graph, task);
    if (!ids.empty()) steps.push_back({kind, concat(any_of_these(ids, most), what)});
  };
  add_related(Step::Kind::needs, map.needs, map.needs.forward, " is selected by a change");
  add_related(Step::Kind::with, map.with, map.with.backward, " runs");
  add_related(Step::Kind::needed, map.needs, map.needs.backward, " runs, and no earlier run can supply it");
  add_rule_triggers(map, task, steps);
  if (!map.own_files.empty()) steps.push_back({Step::Kind::file, any_of_these(map.own_files, most) + " changes"});
  return steps;
}

Steps near_misses(const Map& map, Classifier& classifier, TaskId task, const ChangedPaths& changed) {
  std::set<UnitId> near = {map.tasks[task].unit};
  for (const auto& [files, units] : inputs_of(map, task)) near.insert(units.begin(), units.end());
  struct Miss {
    Step rule;
    std::vector<std::string> paths;
  };
  std::map<std::pair<PackageId, uint32_t>, Miss> misses;
  for (const ChangedPath& path : changed) {
    for (const Verdict& verdict : classifier.classify(path)) {
      if (!verdict.owner || !near.contains(*verdict.owner)) continue;
      const auto key = std::pair(map.units[*verdict.owner].package, verdict.rule ? verdict.rule->index : UINT32_MAX);
      auto miss = misses.find(key);
      if (miss == misses.end()) {
        Step rule = verdict_steps(map, path, {verdict}).back();
        if (verdict.effect->kind == Effect::Kind::classes)
          rule.text += concat(" of ", map.units[*verdict.owner].name, ", which this task does not read");
        miss = misses.emplace(key, Miss{std::move(rule), {}}).first;
      }
      std::vector<std::string>& paths = miss->second.paths;
      if (paths.empty() || paths.back() != path.path) paths.push_back(path.path);
    }
  }
  Steps steps;
  for (const auto& [key, miss] : misses)
    steps.insert(steps.end(), {{Step::Kind::file, join_some(miss.paths, 1)}, miss.rule});
  return steps;
}

}  // namespace ciplan
