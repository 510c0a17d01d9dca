// The files that packages are seen to use, and that the rules of a first map would otherwise hide from them.
#pragma once

#include <map>
#include <set>
#include <string>

#include "advice/init/known_files.h"

namespace ciplan {

// Globs, each with the packages that use what it matches.
struct Uses {
  std::map<std::string, std::set<size_t>> inside;     // Below the user's root.
  std::map<std::string, std::set<size_t>> elsewhere;  // From the top.
};

struct UsedFiles {
  Uses sources;
  Uses tests;
  Uses readmes;
};

// What lies elsewhere is also added to its users' `extra_paths`.
UsedFiles find_used_files(FirstMap& map, const ecosystems::SourceTree& tree, const ecosystems::Survey& survey,
                          const KnownFiles& known);

}  // namespace ciplan
