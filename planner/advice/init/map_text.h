// A map as the commented YAML that `init` writes.
#pragma once

#include <string>
#include <string_view>

#include "advice/init/first_map.h"

namespace ciplan {

// The map must have a package. `schema` is the path of the map's JSON Schema, from the map's directory.
std::string map_text(const FirstMap& map, std::string_view schema);

// A map with `discover`, and only what `map` has beyond `discovered`, which is made without reading the sources.
// `excluded` are globs of where not to look.
std::string short_map_text(FirstMap map, const FirstMap& discovered, const std::vector<std::string>& excluded,
                           std::string_view schema);

// A key at a depth of four columns: on its line if the items fit there, and otherwise one to a line.
std::string yaml_list(std::string_view start, const std::vector<std::string>& texts);

// Plain where every YAML reader takes it for this very string, and otherwise quoted.
std::string yaml_string(std::string_view text);

}  // namespace ciplan
