// The release lines, for a person.
#pragma once

#include <string>

#include "map/model.h"

namespace ciplan {

// Ends in a line feed.
std::string lines_listing(const Map& map);

}  // namespace ciplan
