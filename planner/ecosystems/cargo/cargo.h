// Rust.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem cargo_ecosystem();

// Cargo.toml, and the patches in any .cargo/config.toml that applies.
void read_cargo(const SourceTree& tree, Manifest& manifest);

// The files that a Rust file takes in with `include_str!`, its kin or `#[path]`. `root` is the crate's directory.
std::vector<std::string> rust_inclusions(const SourceTree& tree, const SourceFile& file, std::string_view root);

}  // namespace ciplan::ecosystems
