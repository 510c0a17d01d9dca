// What is waiting to be released, for a person and as JSON. Both end in a line feed.
#pragma once

#include <string>
#include <vector>

#include "engine/pending.h"

namespace ciplan {

std::string pending_table(const Map& map, const std::vector<PendingRelease>& pending);

std::string pending_json(const Map& map, const std::vector<PendingRelease>& pending, std::string_view head,
                         const std::vector<Problem>& warnings);

}  // namespace ciplan
