#include "ecosystems/npm/npm.h"
#include "ecosystems/lockfile.h"
#include "ecosystems/lookup.h"
#include "support/paths.h"

namespace ciplan::ecosystems {
namespace {

bool is_npm_manifest_name(std::string_view name) {
  return name == "package.json" || name == "package.yaml" || name == "pnpm-workspace.yaml" || name == "lerna.json";
}

bool npm_wants(const Tree& tree, std::string_view path) {
  if (file_name(path) != "package.yaml") return is_npm_manifest_name(file_name(path));
  // Haskell's hpack has a file of the same name.
  return find_file_above(tree, parent_directory(path), "pnpm-workspace.yaml") != nullptr;
}

}  // namespace

Ecosystem npm_ecosystem() {
  return {
      .name = "npm",
      .wants = npm_wants,
      .read = read_npm,
      .reads_with_manifest = is_npm_manifest_name,
      .installed_folders = {"node_modules", "bower_components", ".yarn"},
      .hoists_root_dependencies = true,
      .redirects_third_parties = true,
      .workspace_files = {"package.json", "pnpm-workspace.yaml", "lerna.json", ".yarnrc.yml", ".npmrc", ".yarn/",
                          "patches/"},
      .shared_settings = {"{babel,jest,postcss,rolldown,rollup,svelte,tailwind,tsdown,tsup,vite,vitest}.config.*",
                          "{playwright,webpack}.config.*", "vitest.workspace.*", ".{babel,mocha,swc}rc*",
                          "{nx,turbo}.json"},
      .lockfiles = {{"pnpm-lock.yaml", read_pnpm_lockfile},
                    {"yarn.lock", read_yarn_lockfile},
                    {"npm-shrinkwrap.json", read_package_lock},
                    {"package-lock.json", read_package_lock},
                    {"bun.lock", read_bun_lockfile},
                    {"bun.lockb"}},
      .inherited_tables = {{"pnpm-workspace.yaml", {"catalog"}},
                           {"pnpm-workspace.yaml", {"catalogs"}},
                           {"package.json", {"catalog"}},
                           {"package.json", {"catalogs"}},
                           {"package.json", {"workspaces", "catalog"}},
                           {"package.json", {"workspaces", "catalogs"}},
                           {"tsconfig.base.json", {"compilerOptions", "paths"}}},
      .source_suffixes = {script_suffixes.begin(), script_suffixes.end()},
      .searches = npm_searches,
      .references = npm_references,
      .import_names = npm_import_names,
      .test_files = {"**/__{tests,snapshots}__/**", "**/*.{test,spec,stories}.{js,jsx,mjs,cjs,ts,tsx}",
                     "{jest,playwright,vitest}.config.*", "vitest.workspace.*", ".mocharc*"},
      .tools = npm_tools,
      .commands = npm_commands,
      .workspace_commands = npm_workspace_commands,
      // Bun also runs tests and files in its own process.
      .manager_processes = "{{,node }{npm,npx,pnpm,yarn,corepack,turbo,nx}{,[-.]*}{, *},bun run {build,test,test:*}}",
      // pnpm 11 installs again if a build has touched a manifest, and an install reads every package.
      .variables_when_traced = {"pnpm_config_verify_deps_before_run=false"}};
}

}  // namespace ciplan::ecosystems
