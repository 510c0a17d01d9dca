// One reader for each package manager. Each fills in a manifest whose directory is set, from whichever of
// its files are there, and throws an Error for a file that the package manager would refuse.
#pragma once

#include "ecosystems/manifest.h"
#include "ecosystems/source_tree.h"

namespace ciplan::manifests {

// pyproject.toml, setup.cfg, setup.py and the requirements files beside them.
void read_python(const SourceTree& tree, Manifest& manifest);

// package.json or package.yaml, pnpm-workspace.yaml and lerna.json.
void read_npm(const SourceTree& tree, Manifest& manifest);

// Cargo.toml, and the patches in any .cargo/config.toml that applies.
void read_cargo(const SourceTree& tree, Manifest& manifest);

// go.mod and go.work.
void read_go(const SourceTree& tree, Manifest& manifest);

}  // namespace ciplan::manifests
