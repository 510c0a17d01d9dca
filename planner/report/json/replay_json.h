// A replay as JSON.
#pragma once

#include <string>

#include "engine/explain/replay.h"

namespace ciplan {

std::string replay_json(const Map& map, const Replay& replay, const std::string& range);

}  // namespace ciplan
