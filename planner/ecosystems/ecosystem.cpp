#include "ecosystems/ecosystem.h"

#include <algorithm>

#include "ecosystems/cargo/cargo.h"
#include "ecosystems/dotnet/dotnet.h"
#include "ecosystems/go/go.h"
#include "ecosystems/gradle/gradle.h"
#include "ecosystems/maven/maven.h"
#include "ecosystems/npm/npm.h"
#include "ecosystems/opaque/opaque.h"
#include "ecosystems/python/python.h"
#include "ecosystems/services/services.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {

const std::vector<Ecosystem>& all_ecosystems() {
  static const std::vector<Ecosystem> all = {
      python_ecosystem(),    npm_ecosystem(),    cargo_ecosystem(),  go_ecosystem(),   nx_ecosystem(),
      maven_ecosystem(),     gradle_ecosystem(), dotnet_ecosystem(), helm_ecosystem(), terraform_ecosystem(),
      kustomize_ecosystem(), docker_ecosystem(), opaque_ecosystem()};
  return all;
}

const Ecosystem& ecosystem_of_unknown_builds() { return all_ecosystems().back(); }

bool is_test_file(const Ecosystem& ecosystem, std::string_view below_root) {
  static const std::map<const Ecosystem*, GlobList> tests = [] {
    std::map<const Ecosystem*, GlobList> lists;
    for (const Ecosystem& each : all_ecosystems()) {
      GlobList& list = lists[&each];
      if (each.has_test_folders) list.add("{test,tests}/");
      for (const std::string& glob : each.own_tests) list.add(glob);
      for (const Ecosystem& any : all_ecosystems()) {
        for (const std::string& glob : any.test_files) list.add(glob);
      }
    }
    return lists;
  }();
  return tests.at(&ecosystem).matches(below_root);
}

bool is_test_folder(const Ecosystem& ecosystem, std::string_view below_root) {
  return is_test_file(ecosystem, concat(below_root, "/any"));
}

bool is_read_with_manifest(std::string_view name) {
  return std::ranges::any_of(all_ecosystems(), [&](const Ecosystem& ecosystem) {
    return (ecosystem.reads_with_manifest != nullptr && ecosystem.reads_with_manifest(name)) ||
           std::ranges::count(ecosystem.lockfiles, name, &LockfileFormat::name) != 0;
  });
}

bool is_installed(std::string_view path) {
  for (; !path.empty(); path = parent_directory(path)) {
    for (const Ecosystem& ecosystem : all_ecosystems()) {
      if (std::ranges::count(ecosystem.installed_folders, file_name(path)) != 0) return true;
    }
  }
  return false;
}

void choose_main_file(const Tree& tree, std::initializer_list<std::string_view> names, Manifest& manifest) {
  for (const std::string_view name : names) {
    std::string path = join_path(manifest.directory, name);
    if (!tree.has(path) || !manifest.ecosystem->wants(tree, path)) continue;
    manifest.path = std::move(path);
    return;
  }
}

}  // namespace ciplan::ecosystems
