#include "app/steps/stated_versions.h"

#include <map>

#include "ecosystems/ecosystem.h"
#include "git/links/symlinks.h"
#include "support/paths.h"

namespace ciplan::app {
namespace {

using ecosystems::Manifest;

std::optional<Manifest> read_lone_manifest(const git::Repository& repository, const ObjectId& tree,
                                           const ecosystems::Ecosystem& ecosystem, std::string_view directory) {
  std::map<std::string, std::string> contents;
  std::vector<std::string> paths;
  for (const std::string& name : ecosystem.manifest_names) {
    std::optional<git::FileAtPath> file = git::read_file_at(repository, tree, join_path(directory, name));
    if (file) contents.emplace(paths.emplace_back(join_path(directory, name)), std::move(file->content));
  }
  if (paths.empty()) return std::nullopt;
  Manifest manifest{&ecosystem, std::string(directory), paths.front()};
  const ecosystems::SourceTree files(std::move(paths), [&](const std::string& path) { return contents[path]; });
  try {
    ecosystem.read(files, manifest);
  } catch (const Error& error) {
    manifest.errors = error.problems();
    if (manifest.errors.front().file.empty()) manifest.errors.front().file = manifest.path;
  }
  return manifest;
}

// The nearest one that is a workspace, or cannot be read.
std::optional<Manifest> read_workspace_of(const git::Repository& repository, const ObjectId& tree,
                                          const Manifest& member) {
  for (std::string_view directory = member.workspace_directory ? *member.workspace_directory : member.directory;;
       directory = parent_directory(directory)) {
    std::optional<Manifest> manifest = read_lone_manifest(repository, tree, *member.ecosystem, directory);
    if (manifest && (manifest->workspace || !manifest->errors.empty())) return manifest;
    if (directory.empty()) return std::nullopt;
  }
}

}  // namespace

StatedVersions find_stated_versions(const git::Repository& repository, const ObjectId& tree,
                                    const std::string& directory) {
  StatedVersions stated;
  for (const ecosystems::Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
    std::optional<Manifest> manifest = read_lone_manifest(repository, tree, ecosystem, directory);
    if (manifest && manifest->inherits_version) {
      manifest = read_workspace_of(repository, tree, *manifest);
      if (manifest) manifest->versions.clear();
    }
    if (!manifest) continue;
    // A root that is a workspace and no package stands for all its members.
    if (manifest->versions.empty() && manifest->workspace_version)
      manifest->versions.push_back(*manifest->workspace_version);
    if (manifest->versions.empty() && !manifest->errors.empty()) stated.unreadable.push_back(manifest->errors.front());
    std::ranges::move(manifest->versions, std::back_inserter(stated.versions));
  }
  return stated;
}

}  // namespace ciplan::app
