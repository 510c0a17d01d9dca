// Tasks that `needs` joins, in either direction, form a bundle. The most costly bundle goes first, and each goes to the
// shard that has the least so far.
#include "engine/plan/shards.h"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <tuple>

namespace ciplan {
namespace {

// The groups that can be reached from the tasks without passing another task.
std::vector<bool> groups_reached(const Relation& needs, const Graph& graph, const std::vector<TaskId>& tasks) {
  std::vector<bool> reached(graph.size());
  std::vector<uint32_t> pending;
  pending.reserve(tasks.size());
  for (const TaskId task : tasks) pending.push_back(task.index);
  while (!pending.empty()) {
    const uint32_t node = pending.back();
    pending.pop_back();
    for (const uint32_t target : graph.targets(node)) {
      if (needs.is_task(target) || reached[target]) continue;
      reached[target] = true;
      pending.push_back(target);
    }
  }
  return reached;
}

}  // namespace

std::vector<uint32_t> find_bundles(const Map& map, const std::vector<TaskId>& tasks, Together together) {
  const Relation& needs = map.needs;
  std::vector<bool> between = groups_reached(needs, needs.forward, tasks);
  const std::vector<bool> above = groups_reached(needs, needs.backward, tasks);
  for (uint32_t node = 0; node < between.size(); ++node) between[node] = between[node] && above[node];
  for (const TaskId task : tasks) between[task.index] = true;
  std::vector<Graph::Edge> edges;
  for (uint32_t node = 0; node < between.size(); ++node) {
    for (const uint32_t target : needs.forward.targets(node)) {
      if (between[node] && between[target]) edges.insert(edges.end(), {{node, target}, {target, node}});
    }
  }
  std::map<UnitId, uint32_t> first_of_unit;
  for (const TaskId task : tasks) {
    if (together != Together::package || map.is_repo_task(task)) continue;
    const uint32_t first = first_of_unit.try_emplace(map.tasks[task].unit, task.index).first->second;
    edges.insert(edges.end(), {{first, task.index}, {task.index, first}});
  }
  return find_components(Graph(between.size(), edges)).of_node;
}

std::vector<std::vector<TaskId>> make_shards(const Map& map, const std::vector<TaskId>& tasks, uint32_t most,
                                             Together together) {
  if (most == 1) return {tasks};
  const std::vector<uint32_t> bundle_of = find_bundles(map, tasks, together);
  std::map<uint32_t, double> costs;
  for (const TaskId task : tasks) costs[bundle_of[task.index]] += map.tasks[task].cost;
  std::vector<std::pair<uint32_t, double>> bundles(costs.begin(), costs.end());
  std::ranges::stable_sort(bundles, std::greater(), &std::pair<uint32_t, double>::second);

  // The count of bundles breaks ties, so that tasks of no cost are spread too.
  using Load = std::tuple<double, size_t, size_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  std::vector<std::vector<TaskId>> shards(std::min<size_t>(most, bundles.size()));
  for (size_t shard = 0; shard < shards.size(); ++shard) lightest.emplace(0, 0, shard);
  std::map<uint32_t, size_t> shard_of;
  for (const auto& [bundle, cost] : bundles) {
    const auto [load, count, shard] = lightest.top();
    lightest.pop();
    lightest.emplace(load + cost, count + 1, shard);
    shard_of[bundle] = shard;
  }
  for (const TaskId task : tasks) shards[shard_of[bundle_of[task.index]]].push_back(task);
  return shards;
}

}  // namespace ciplan
