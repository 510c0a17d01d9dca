#include "ecosystems/cargo/cargo.h"

#include "ecosystems/lockfile.h"
#include "support/paths.h"

namespace ciplan::ecosystems {
namespace {

// Only a patch leads a third party back, and those are known unless they stand in the old settings file.
bool cargo_may_hide_edges(const SourceTree& tree, const std::string& path) {
  return tree.has(join_path(parent_directory(path), ".cargo/config"));
}

}  // namespace

Ecosystem cargo_ecosystem() {
  return {
      .name = "cargo",
      .manifest_names = {"Cargo.toml"},
      .read = read_cargo,
      .resolves_names = false,
      .keeps_nested_apart = true,
      .redirects_third_parties = true,
      .workspace_files = {"Cargo.toml", "Cargo.lock", "rust-toolchain", "rust-toolchain.toml", ".cargo/config.toml"},
      .lockfiles = {{"Cargo.lock", read_cargo_lockfile, cargo_may_hide_edges}},
      .locked_parts = {{"Cargo.toml", {"workspace", "dependencies", "*"}, true},
                       {"Cargo.toml", {"workspace", "dependencies", "*", "version"}}},
      .source_suffixes = {".rs"},
      .references = rust_references,
      .own_tests = {"benches/", "examples/"},
      .commands = cargo_commands};
}

}  // namespace ciplan::ecosystems
