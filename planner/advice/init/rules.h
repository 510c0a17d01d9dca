// The rules of a first map. Each is narrow, and a file that a package is seen to use is spared from them all.
#pragma once

#include "advice/init/first_map.h"

namespace ciplan {

// Also gives packages the `extra_paths` that the rules make necessary. Globs that match nothing are left out.
void add_rules(FirstMap& map, const ecosystems::SourceTree& tree, const ecosystems::Survey& survey);

}  // namespace ciplan
