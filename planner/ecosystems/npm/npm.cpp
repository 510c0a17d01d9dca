#include <algorithm>

#include "ecosystems/lockfile.h"
#include "ecosystems/npm/npm.h"
#include "support/paths.h"
#include "support/text.h"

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

struct NodeTool {
  std::string enable;
  std::string install;
  std::string run = "npm run --if-present ";
};

NodeTool node_tool(const CommandContext& context, size_t index) {
  if (context.root_has(index, "pnpm-lock.yaml") || context.root_has(index, "pnpm-workspace.yaml")) {
    return {"corepack enable", "pnpm install", "pnpm run --if-present "};
  }
  // Yarn cannot pass over a missing script, and its `exec` gives npm what Plug'n'Play needs.
  if (context.root_has(index, "yarn.lock") || context.root_has(index, ".yarnrc.yml")) {
    return {"corepack enable", "yarn install", "yarn exec -- npm run --if-present "};
  }
  if (context.root_has(index, "bun.lock") || context.root_has(index, "bun.lockb")) {
    return {"npm install --global bun", "bun install", "bun run --if-present "};
  }
  return {"", context.root_has(index, "package-lock.json") ? "npm ci" : "npm install"};
}

Commands npm_commands(const CommandContext& context, size_t index) {
  const std::string run = node_tool(context, index).run;
  Commands commands{{}, {run + "build"}, {run + "build", run + "test"}};
  const auto add_once = [&](std::string_view directory, const std::string& command) {
    const std::string path = context.path_to(index, directory);
    const std::string step = path == "." ? command : concat("(cd ", path, " && ", command, ')');
    if (!command.empty() && std::ranges::count(commands.setup, step) == 0) commands.setup.push_back(step);
  };
  // pnpm finds the dependencies itself, so its command does not go out of date.
  const std::optional<size_t> workspace = context.project(index).workspace;
  const bool in_pnpm_workspace = run.starts_with("pnpm") && workspace && workspace != index;
  std::vector<size_t> packages = context.dependencies(index, Purpose::build);
  packages.push_back(index);
  for (const size_t package : packages) {
    const NodeTool tool = node_tool(context, package);
    add_once(context.manifest(index).directory, tool.enable);
    add_once(context.root_of(package).directory, tool.install);
    const bool left_to_pnpm = in_pnpm_workspace && context.project(package).workspace == workspace;
    if (package != index && !left_to_pnpm) add_once(context.manifest(package).directory, tool.run + "build");
  }
  if (in_pnpm_workspace) commands.setup.emplace_back("pnpm --filter '{.}^...' run --if-present build");
  return commands;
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
