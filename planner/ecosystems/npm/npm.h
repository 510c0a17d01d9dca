// JavaScript: npm, pnpm, Yarn and Bun.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem npm_ecosystem();

// package.json or package.yaml, pnpm-workspace.yaml and lerna.json.
void read_npm(const SourceTree& tree, Manifest& manifest);

}  // namespace ciplan::ecosystems
