// A replay as a web page: one file, with no script and nothing to fetch.
#pragma once

#include <string>

#include "engine/explain/replay.h"

namespace ciplan {

std::string replay_html(const Map& map, const Replay& replay, const std::string& range);

}  // namespace ciplan
