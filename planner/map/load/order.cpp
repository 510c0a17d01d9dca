// Puts the tasks in dependency order.
#include <algorithm>

#include "map/load/loader.h"

namespace ciplan {
namespace {

Components unit_components(const Map& map, bool with_test_edges) {
  std::vector<Graph::Edge> edges;
  for (const UnitId unit : map.units.ids()) {
    for (const auto& dependency : map.units[unit].depends) {
      if (with_test_edges || dependency.kind != DependencyKind::test)
        edges.push_back({unit.index, dependency.on.index});
    }
  }
  return find_components(Graph(map.units.size(), edges));
}

}  // namespace

void order_tasks(Loader& loader) {
  Map& map = loader.map;
  // Within a cycle, test edges give way: `a` may be tested with a `b` that is built from it.
  std::vector<uint32_t> units = unit_components(map, false).order;
  const Components cycles = unit_components(map, true);
  std::ranges::stable_sort(units, {}, [&](uint32_t unit) { return cycles.of_node[unit]; });
  std::vector<uint32_t> by_package;
  for (const uint32_t unit : units) {
    for (const TaskId task : map.units[UnitId{unit}].tasks) by_package.push_back(task.index);
  }
  for (const uint32_t node : find_components(map.needs.forward, by_package).order) {
    if (map.needs.is_task(node)) map.task_order.push_back({node});
  }
}

}  // namespace ciplan
