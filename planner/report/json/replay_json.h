// A replay as JSON.
#pragma once

#include <string>

#include "engine/explain/tuning.h"

namespace ciplan {

std::string replay_json(const Map& map, const Tuning& tuning, const std::string& range);

}  // namespace ciplan
