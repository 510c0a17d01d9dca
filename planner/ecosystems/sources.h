// What source files say about dependencies, and their manifests do not.
#pragma once

#include <vector>

#include "ecosystems/survey.h"

namespace ciplan::ecosystems {

// By project, each with a path. A file that cannot be read is a warning of its project's manifest.
std::vector<std::vector<Requirement>> read_sources(const SourceTree& tree, std::vector<Project>& projects);

}  // namespace ciplan::ecosystems
