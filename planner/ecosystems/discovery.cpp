#include "ecosystems/discovery.h"

#include <algorithm>
#include <array>

#include "ecosystems/readers.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::manifests {
namespace {

struct ManifestName {
  std::string_view name;
  Ecosystem ecosystem;
};

// In one directory, the first of an ecosystem is its main file.
constexpr std::array<ManifestName, 10> manifest_names = {{
    {"pyproject.toml", Ecosystem::python},
    {"setup.py", Ecosystem::python},
    {"setup.cfg", Ecosystem::python},
    {"package.json", Ecosystem::npm},
    {"package.yaml", Ecosystem::npm},
    {"pnpm-workspace.yaml", Ecosystem::npm},
    {"lerna.json", Ecosystem::npm},
    {"Cargo.toml", Ecosystem::cargo},
    {"go.mod", Ecosystem::go},
    {"go.work", Ecosystem::go},
}};

const ManifestName* find_manifest_name(std::string_view path) {
  const auto* found = std::ranges::find(manifest_names, file_name(path), &ManifestName::name);
  return found == manifest_names.end() ? nullptr : found;
}

bool is_installed(std::string_view directory) {
  return std::ranges::any_of(split(directory, '/'), [](std::string_view name) {
    return name == "node_modules" || name == "bower_components" || name == "site-packages";
  });
}

// Haskell's hpack has a file of the same name.
bool is_foreign_package_yaml(const SourceTree& tree, std::string_view path) {
  if (file_name(path) != "package.yaml") return false;
  for (std::string_view directory = parent_directory(path);; directory = parent_directory(directory)) {
    if (tree.has(join_path(directory, "pnpm-workspace.yaml"))) return false;
    if (directory.empty()) return true;
  }
}

}  // namespace

std::map<Site, std::string> find_manifests(const SourceTree& tree) {
  std::map<Site, std::string> sites;
  for (const std::string& path : tree.paths()) {
    const ManifestName* kind = find_manifest_name(path);
    if (kind == nullptr || is_installed(parent_directory(path)) || is_foreign_package_yaml(tree, path)) continue;
    std::string& main = sites[{std::string(parent_directory(path)), kind->ecosystem}];
    if (main.empty() || kind < find_manifest_name(main)) main = path;
  }
  return sites;
}

bool looks_like_fixture(std::string_view directory) {
  static const Glob names(
      "{.*,*\\{\\{*,{,*[-_]}fixture{,s},__{fixtures,mocks,tests}__,test{,s},test{,-,_}data,{example,sample,template}{,"
      "s},"
      "{,_}vendor{,ed},third{,-,_}party,3rdparty,extern{,al},dist,target,venv}");
  return std::ranges::any_of(split(directory, '/'),
                             [](std::string_view name) { return names.matches(lowercase(name)); });
}

Manifest read_manifest(const SourceTree& tree, const Site& site, const std::string& path) {
  constexpr std::array readers = {read_python, read_npm, read_cargo, read_go};
  Manifest manifest{site.second, site.first, path};
  try {
    readers.at(static_cast<size_t>(site.second))(tree, manifest);
  } catch (const Error& error) {
    manifest.errors = error.problems();
    for (Problem& problem : manifest.errors) {
      if (problem.file.empty()) problem.file = path;
    }
  }
  return manifest;
}

}  // namespace ciplan::manifests
