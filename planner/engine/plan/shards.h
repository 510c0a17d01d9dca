// Divides the tasks of one row among several jobs, for `shards`. Tasks that must share a job form a bundle.
#pragma once

#include <vector>

#include "map/model.h"

namespace ciplan {

// Which tasks stay together, besides a task and those that it needs.
enum class Together : uint8_t { nothing_else, package };

// For each node of `Map::needs`, a number that it shares with those of the tasks that must be in its job.
std::vector<uint32_t> find_bundles(const Map& map, const std::vector<TaskId>& tasks, Together together);

// Spreads the bundles over at most `most` shards, none empty, with costs as even as a greedy choice makes them. Each
// shard keeps the order given.
std::vector<std::vector<TaskId>> make_shards(const Map& map, const std::vector<TaskId>& tasks, uint32_t most,
                                             Together together = Together::nothing_else);

}  // namespace ciplan
