// The files that packages are seen to use, and that the rules of a first map would otherwise hide from them.
#pragma once

#include <map>
#include <set>
#include <string>

#include "advice/init/draft.h"

namespace ciplan::manifests {

// Globs, each with the packages that use what it matches.
struct Uses {
  std::map<std::string, std::set<size_t>> inside;     // Below the user's root.
  std::map<std::string, std::set<size_t>> elsewhere;  // From the top.
};

struct UsedFiles {
  Uses sources;
  Uses readmes;
};

// What lies elsewhere is also added to its users' `extra_paths`.
UsedFiles find_used_files(Draft& draft, const SourceTree& tree, const Survey& survey);

}  // namespace ciplan::manifests
