// A replay as a web page: one file, with no script and nothing to fetch.
#pragma once

#include <string>

#include "engine/explain/tuning.h"

namespace ciplan {

std::string replay_html(const Map& map, const Tuning& tuning, const std::string& range);

}  // namespace ciplan
