// Which files are manifests, and which of them are likely to be packages of the repository's own.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "ecosystems/manifest.h"
#include "ecosystems/source_tree.h"

namespace ciplan::ecosystems {

using ProjectKey =
    std::pair<std::string, const Ecosystem*>;  // A directory, and a package manager that it has files for.

// The main file of each project. A directory comes before those below it. Installed packages are left out.
std::map<ProjectKey, std::string> find_manifests(const SourceTree& tree);

// Whether a name along the directory marks fixtures, examples, templates or vendored code.
bool looks_like_fixture(std::string_view directory);

// What fails goes into the manifest's `errors`.
Manifest read_manifest(const SourceTree& tree, const ProjectKey& key, const std::string& path);

}  // namespace ciplan::ecosystems
