// JavaScript: npm, pnpm, Yarn and Bun.
#pragma once

#include <array>

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem npm_ecosystem();

Commands npm_commands(const CommandContext& context);

// All are for `build`: compilers and bundlers read any of them.
constexpr std::array<std::string_view, 4> npm_sections = {"dependencies", "devDependencies", "peerDependencies",
                                                          "optionalDependencies"};

// "@scope/name" from "@scope/name@^1".
inline std::string without_npm_range(std::string_view alias) {
  return std::string(alias.substr(0, alias.find('@', 1)));
}

// package.json or package.yaml, pnpm-workspace.yaml, lerna.json, Yarn's catalogs and a member's tsconfig files.
void read_npm(const SourceTree& tree, Manifest& manifest);

// What the tsconfig files beside a manifest name outside its package.
void add_tsconfig_paths(const SourceTree& tree, Manifest& manifest);

Lockfile read_pnpm_lockfile(const SourceFile& file);
Lockfile read_yarn_lockfile(const SourceFile& file);
Lockfile read_package_lock(const SourceFile& file);
bool pnpm_may_hide_edges(const SourceTree& tree, const std::string& path);
bool yarn_may_hide_edges(const SourceTree& tree, const std::string& path);

ImportNames npm_import_names(const SourceTree& tree, const Manifest& manifest);
std::vector<Reference> script_references(const SourceTree& tree, const SourceFile& file, const Manifest& manifest);

}  // namespace ciplan::ecosystems
