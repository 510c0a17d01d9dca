// A map as the commented YAML that `init` writes.
#pragma once

#include <string>
#include <string_view>

#include "advice/init/first_map.h"

namespace ciplan {

// The map must have a package. `schema` is the path of the map's JSON Schema, from the map's directory.
std::string map_text(const FirstMap& map, std::string_view schema);

// Plain where every YAML reader takes it for this very string, and otherwise quoted.
std::string yaml_string(std::string_view text);

}  // namespace ciplan
