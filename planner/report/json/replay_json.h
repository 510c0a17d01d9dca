// What `ciplan replay --json` prints. The replay must hold a commit.
#pragma once

#include <string>

#include "engine/explain/tuning.h"

namespace ciplan {

std::string replay_json(const Map& map, const Tuning& tuning, const std::string& range);

}  // namespace ciplan
