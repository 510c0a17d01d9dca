// Rust, built with Cargo. Other folders reach all this through the `Ecosystem`: ecosystems/ecosystem.h has the
// contracts.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem cargo_ecosystem();

Tools cargo_tools(const CommandContext& context);
Commands cargo_commands(const CommandContext& context);

// Cargo.toml, and the patches in any .cargo/config.toml, or the older .cargo/config, that applies.
void read_cargo(const Tree& tree, Manifest& manifest);

Lockfile read_cargo_lockfile(const SourceFile& file);

// What a file takes in with `include_str!`, its kin or `#[path]`, and the paths that it mentions.
References rust_references(const SourceFile& file);

}  // namespace ciplan::ecosystems
