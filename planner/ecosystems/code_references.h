// What source code says about dependencies and its manifest does not.
#pragma once

#include <string>
#include <vector>

#include "ecosystems/manifest.h"
#include "ecosystems/source_tree.h"

namespace ciplan::manifests {

// One for each import of a Go file, named by the path of the imported package.
std::vector<Requirement> go_imports(const SourceFile& file);

// The files that a Rust file takes in with `include_str!`, its kin or `#[path]`, or a Go file with `//go:embed`.
// `root` is the directory of its manifest.
std::vector<std::string> embedded_files(const SourceTree& tree, const SourceFile& file, std::string_view root);

}  // namespace ciplan::manifests
