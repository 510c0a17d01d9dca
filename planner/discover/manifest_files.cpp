#include "discover/manifest_files.h"

#include <algorithm>

#include "discover/projects.h"
#include "support/paths.h"

namespace ciplan::discover {
namespace {

// The first such file right in the directory, or null.
const ListedFile* find_wanted(const Tree& tree, std::string_view directory, decltype(Ecosystem::wants) wants) {
  if (wants == nullptr) return nullptr;
  for (const ListedFile& file : tree.below(directory)) {
    if (parent_directory(file.path) == directory && wants(tree, file.path)) return &file;
  }
  return nullptr;
}

bool matches_file_or_folder(const Glob& glob, std::string_view path, std::string_view folder) {
  return glob.matches(path) || glob.matches(folder);
}

}  // namespace

bool names_manifest(const std::vector<Glob>& globs, std::string_view path, std::string_view folder) {
  return std::ranges::any_of(globs, [&](const Glob& glob) { return matches_file_or_folder(glob, path, folder); });
}

ManifestPaths find_manifests(const Tree& tree) {
  ManifestPaths manifests;
  for (const auto& [path, mode, id] : tree.files()) {
    for (const Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
      if (ecosystem.wants != nullptr && ecosystem.wants(tree, path) && !ecosystems::is_installed(path))
        manifests.try_emplace({std::string(parent_directory(path)), &ecosystem}, path);
    }
  }
  for (const Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
    if (ecosystem.read_all == nullptr) continue;
    for (const auto& [directory, manifest] : tree.derived(ecosystem.read_all))
      manifests.try_emplace({directory, &ecosystem}, manifest.path);
  }
  return manifests;
}

std::vector<ManifestPaths> find_fallbacks(const Tree& tree, const std::optional<GlobList>& where) {
  std::vector<ManifestPaths> fallbacks;
  for (const Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
    if (ecosystem.wants_as_fallback == nullptr) continue;
    ManifestPaths& found = fallbacks.emplace_back();
    for (const ListedFile& file : tree.files()) {
      if (!ecosystem.wants_as_fallback(tree, file.path) || ecosystems::is_installed(file.path)) continue;
      const std::string_view folder = parent_directory(file.path);
      if (!where ||
          (names_manifest(where->included, file.path, folder) && !names_manifest(where->excluded, file.path, folder)))
        found.try_emplace({std::string(folder), &ecosystem}, file.path);
    }
  }
  return fallbacks;
}

std::set<std::string> narrow_search(const GlobList& where, ManifestPaths& manifests) {
  std::set<std::string> spelt_out;
  std::set<std::string> wanted;
  std::erase_if(manifests, [&](const auto& entry) {
    const std::string& folder = entry.first.first;
    if (names_manifest(where.excluded, entry.second, folder)) return true;
    for (const Glob& glob : where.included) {
      if (!matches_file_or_folder(glob, entry.second, folder)) continue;
      for (std::string_view above = folder; wanted.emplace(above).second;) above = parent_directory(above);
      if (!glob.pattern().ends_with('/') && glob.pattern().find("**") == std::string::npos) spelt_out.insert(folder);
    }
    return false;
  });
  std::erase_if(manifests, [&](const auto& entry) { return !wanted.contains(entry.first.first); });
  return spelt_out;
}

Manifest read_manifest(const Tree& tree, const ProjectKey& key, const std::string& path) {
  Manifest manifest{key.second, key.first, path};
  if (key.second->read_all != nullptr) {
    manifest = tree.derived(key.second->read_all).at(key.first);
    manifest.ecosystem = key.second;
    return manifest;
  }
  try {
    key.second->read(tree, manifest);
  } catch (const Error& error) {
    note_error(manifest, error);
    manifest.has_unknown_name = manifest.name.empty();
  }
  return manifest;
}

std::vector<Manifest> manifests_in(const Tree& tree, const std::string& directory, const Ecosystem* only) {
  std::vector<Manifest> manifests;
  for (const Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
    if (ecosystem.is_opaque || (only != nullptr && only != &ecosystem)) continue;
    if (ecosystem.read_all != nullptr) {
      if (tree.derived(ecosystem.read_all).contains(directory))
        manifests.push_back(read_manifest(tree, {directory, &ecosystem}, ""));
      continue;
    }
    const ListedFile* first = find_wanted(tree, directory, ecosystem.wants);
    if (first != nullptr) manifests.push_back(read_manifest(tree, {directory, &ecosystem}, first->path));
    const auto name =
        first == nullptr && ecosystem.name_of_part != nullptr ? ecosystem.name_of_part(tree, directory) : std::nullopt;
    if (name) manifests.push_back({.ecosystem = &ecosystem, .directory = directory, .is_package = true, .name = *name});
  }
  if (only != nullptr || std::ranges::any_of(manifests, &Manifest::is_package) ||
      find_wanted(tree, directory, ecosystems::ecosystem_of_unknown_builds().wants) != nullptr)
    return manifests;
  for (const Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
    const ListedFile* file = find_wanted(tree, directory, ecosystem.wants_as_fallback);
    if (file == nullptr) continue;
    manifests.push_back(read_manifest(tree, {directory, &ecosystem}, file->path));
    break;
  }
  return manifests;
}

}  // namespace ciplan::discover
