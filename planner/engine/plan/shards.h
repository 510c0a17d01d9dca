#pragma once

#include <vector>

#include "map/model.h"

namespace ciplan {

// Spreads tasks over at most `most` shards, none empty, with costs as even as a greedy choice makes
// them. A task stays with those that it needs, and each shard keeps the order given.
std::vector<std::vector<TaskId>> make_shards(const Map& map, const std::vector<TaskId>& tasks, uint32_t most);

}  // namespace ciplan
