// A map as the commented YAML that `init` writes: a short one with `discover`, or one that spells out what it finds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "map/model.h"

namespace ciplan {

// `excluded` are globs of where not to look. `schema` is the path of the map's JSON Schema, from the map's directory.
std::string discovering_map_text(const std::vector<std::string>& excluded, const std::vector<std::string>& passed_over,
                                 std::string_view schema);

// Spells out what that map discovers. For its other parameters, see `pin_discovery`.
std::string pinned_map_text(const Map& map, const std::vector<std::string>& paths, std::string_view schema);

}  // namespace ciplan
