// Finds and reads the files that may make a project, before any is judged. Private to this folder.
#pragma once

#include "discover/survey.h"

namespace ciplan::discover {

using ProjectKey = std::pair<std::string, const Ecosystem*>;  // A directory, and an ecosystem that it has files for.

using ManifestPaths = std::map<ProjectKey, std::string>;  // A directory comes before those below it.

// Whether one of the globs of `discover.manifests` matches a project, by its manifest's path or by its folder.
bool names_manifest(const std::vector<Glob>& globs, std::string_view path, std::string_view folder);

// A file of each project, which its reader may change for the main one.
ManifestPaths find_manifests(const Tree& tree);

// The files that make a package where there is no other, in the order of their ecosystems.
std::vector<ManifestPaths> find_fallbacks(const Tree& tree, const std::optional<GlobList>& where);

// Removes the manifests that `where` does not name. Those above a named one stay, since one may be the root of its
// workspace. Returns the folders that a glob names without `**`, which are packages whatever they are called.
std::set<std::string> narrow_search(const GlobList& where, ManifestPaths& manifests);

// A file that cannot be read gives `errors`.
Manifest read_manifest(const Tree& tree, const ProjectKey& key, const std::string& path);

}  // namespace ciplan::discover
