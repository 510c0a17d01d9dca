// What is waiting to be released, for a person. Each text ends in a line feed.
#pragma once

#include <string>
#include <vector>

#include "engine/release/pending.h"

namespace ciplan {

std::string pending_table(const Map& map, const std::vector<PendingRelease>& pending);

}  // namespace ciplan
