#include "ecosystems/discovery.h"

#include <algorithm>

#include "ecosystems/ecosystem.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

bool is_installed(std::string_view directory) {
  for (const std::string_view name : split(directory, '/')) {
    for (const Ecosystem& ecosystem : all_ecosystems()) {
      if (std::ranges::count(ecosystem.installed_folders, name) != 0) return true;
    }
  }
  return false;
}

}  // namespace

std::map<ProjectKey, std::string> find_manifests(const SourceTree& tree) {
  std::map<ProjectKey, std::string> manifests;
  for (const std::string& path : tree.paths()) {
    const std::string_view name = file_name(path);
    for (const Ecosystem& ecosystem : all_ecosystems()) {
      const Ecosystem::Names& names = ecosystem.manifest_names;
      const auto rank = std::ranges::find(names, name);
      if (rank == names.end() || is_installed(parent_directory(path))) continue;
      if (ecosystem.is_foreign != nullptr && ecosystem.is_foreign(tree, path)) continue;
      std::string& main = manifests[{std::string(parent_directory(path)), &ecosystem}];
      if (rank < std::ranges::find(names, file_name(main))) main = path;
    }
  }
  return manifests;
}

bool looks_like_fixture(std::string_view directory) {
  static const Glob names(
      "{.*,*\\{\\{*,{,*[-_]}fixture{,s},__{fixtures,mocks,tests}__,test{,s},test{,-,_}data,{example,sample,template}{,"
      "s},"
      "{,_}vendor{,ed},third{,-,_}party,3rdparty,extern{,al},dist,target,venv}");
  return std::ranges::any_of(split(directory, '/'),
                             [](std::string_view name) { return names.matches(lowercase(name)); });
}

Manifest read_manifest(const SourceTree& tree, const ProjectKey& key, const std::string& path) {
  Manifest manifest{key.second, key.first, path};
  try {
    key.second->read(tree, manifest);
  } catch (const Error& error) {
    manifest.errors = error.problems();
    for (Problem& problem : manifest.errors) {
      if (problem.file.empty()) problem.file = path;
    }
  }
  return manifest;
}

}  // namespace ciplan::ecosystems
