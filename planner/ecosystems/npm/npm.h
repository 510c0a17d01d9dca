// JavaScript: npm, pnpm, Yarn, Bun and Nx. These are shared by the files of this folder. Other folders reach them
// through the `Ecosystem`: ecosystems/ecosystem.h has the contracts.
#pragma once

#include <array>

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"
#include "formats/value.h"

namespace ciplan::ecosystems {

Ecosystem npm_ecosystem();
Ecosystem nx_ecosystem();

struct NodeManager {
  std::string name;
  std::string version;
};

NodeManager node_manager(const CommandContext& context);
Tools npm_tools(const CommandContext& context);

// It fails where the lockfile is stale, and writes none.
Command npm_install(const CommandContext& context, const NodeManager& manager);

Commands npm_commands(const CommandContext& context);
Commands npm_workspace_commands(const CommandContext& context);

// All are for `build`: compilers and bundlers read any of them.
constexpr std::array<std::string_view, 4> npm_sections = {"dependencies", "devDependencies", "peerDependencies",
                                                          "optionalDependencies"};

constexpr std::array<std::string_view, 11> script_suffixes = {".ts",  ".tsx", ".mts", ".cts",    ".js",   ".jsx",
                                                              ".mjs", ".cjs", ".vue", ".svelte", ".astro"};

// What `npm init` writes for `test`.
constexpr std::string_view npm_placeholder = "no test specified";

// "@scope/name" from "@scope/name@^1".
inline std::string without_npm_range(std::string_view alias) {
  return std::string(alias.substr(0, alias.find('@', 1)));
}

// package.json or package.yaml, pnpm-workspace.yaml, lerna.json, Yarn's catalogs and a member's tsconfig files.
void read_npm(const Tree& tree, Manifest& manifest);

std::vector<Script> read_npm_scripts(const Value& scripts);

// What the tsconfig files beside a manifest name outside its package.
void add_tsconfig_paths(const Tree& tree, Manifest& manifest);

// Makes the aliases of the tsconfig.base.json beside a workspace's root its inheritable entries.
void add_base_aliases(const Tree& tree, Manifest& root);

// Beside an nx.json, each folder with a project.json is a member.
void add_nx_members(const Tree& tree, Manifest& root);

Lockfile read_bun_lockfile(const SourceFile& file);
Lockfile read_pnpm_lockfile(const SourceFile& file);
Lockfile read_yarn_lockfile(const SourceFile& file);
Lockfile read_package_lock(const SourceFile& file);

ImportNames npm_import_names(const Tree& tree, const Manifest& manifest);

// Code, MDX, stylesheets and tsconfig files.
bool npm_searches(std::string_view path);
References npm_references(const SourceFile& file);

bool is_tsconfig(std::string_view path);
References tsconfig_references(const SourceFile& file);

}  // namespace ciplan::ecosystems
