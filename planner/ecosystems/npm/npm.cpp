#include "ecosystems/npm/npm.h"
#include "ecosystems/lockfile.h"
#include "support/paths.h"

namespace ciplan::ecosystems {
namespace {

// Haskell's hpack has a file of the same name.
bool is_foreign_package_yaml(const SourceTree& tree, std::string_view path) {
  if (file_name(path) != "package.yaml") return false;
  for (std::string_view directory = parent_directory(path);; directory = parent_directory(directory)) {
    if (tree.has(join_path(directory, "pnpm-workspace.yaml"))) return false;
    if (directory.empty()) return true;
  }
}

}  // namespace

Ecosystem npm_ecosystem() {
  return {
      .name = "npm",
      .manifest_names = {"package.json", "package.yaml", "pnpm-workspace.yaml", "lerna.json"},
      .installed_folders = {"node_modules", "bower_components"},
      .is_foreign = is_foreign_package_yaml,
      .read = read_npm,
      .lends_root_dependencies = true,
      .redirects_third_parties = true,
      .workspace_files = {"package.json", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", ".yarnrc.yml",
                          "pnpm-workspace.yaml", "pnpm-lock.yaml", "bun.lock", "bun.lockb", "lerna.json", ".npmrc"},
      .lockfiles = {{"pnpm-lock.yaml", read_pnpm_lockfile, pnpm_may_hide_edges},
                    {"yarn.lock", read_yarn_lockfile, yarn_may_hide_edges},
                    {"npm-shrinkwrap.json", read_package_lock},
                    {"package-lock.json", read_package_lock}},
      // Yarn's `resolutions` can change without a trace in its lockfile.
      .locked_parts = {{"package.json", {"devDependencies"}},
                       {"package.json", {"overrides"}},
                       {"package.json", {"pnpm", "overrides"}},
                       {"pnpm-workspace.yaml", {"catalog"}},
                       {"pnpm-workspace.yaml", {"catalogs"}},
                       {"pnpm-workspace.yaml", {"overrides"}}},
      .source_suffixes = {".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro"},
      .references = script_references,
      .import_names = npm_import_names,
      .test_files = {"**/__{tests,snapshots}__/**", "**/*.{test,spec}.{js,jsx,mjs,cjs,ts,tsx}"},
      .commands = npm_commands};
}

}  // namespace ciplan::ecosystems
