#include <algorithm>
#include <set>

#include "ecosystems/cargo/cargo.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

using CrateNames = std::set<std::string, std::less<>>;

// `--package` refuses a name that a crate from the registry has too.
CrateNames names_locked_twice(const SourceFile& lockfile) {
  constexpr std::string_view start = "name = \"";
  CrateNames seen;
  CrateNames twice;
  for (const std::string_view line : split(lockfile.text, '\n')) {
    if (!line.starts_with(start)) continue;
    const std::string_view name = line.substr(start.size(), line.rfind('"') - start.size());
    if (!seen.emplace(name).second) twice.emplace(name);
  }
  return twice;
}

Command cargo_command(const CommandContext& context, std::vector<std::string> words) {
  const std::string& name = context.manifest.name;
  const bool is_locked = context.root_has("Cargo.lock");
  if (is_locked) words.emplace_back("--locked");
  if (context.workspace == nullptr) return {context.manifest.directory, std::move(words)};
  if (!is_locked || !context.tree.parsed(context.path_in_root("Cargo.lock"), names_locked_twice)->contains(name))
    return {.directory = context.root().directory, .words = std::move(words), .listed = {"--package=" + name}};
  return {context.manifest.directory, std::move(words)};
}

bool shows_rust_tests(const CommandContext& context) {
  static const Glob rust("**/*.rs");
  return std::ranges::any_of(context.package_files(rust), [&](std::string_view file) {
    const std::string& text = context.tree.read(join_path(context.manifest.directory, file)).text;
    return file.starts_with("tests/") || text.find("test]") != std::string::npos ||
           text.find("cfg(test") != std::string::npos || text.find("```") != std::string::npos;
  });
}

}  // namespace

// rustup reads rust-toolchain.toml by itself.
Tools cargo_tools(const CommandContext& /*context*/) { return {{"cargo", "latest"}}; }

Commands cargo_commands(const CommandContext& context) {
  return {.build = {{cargo_command(context, {"cargo", "build"})}},
          .test = {.commands = {cargo_command(context, {"cargo", "test", "--no-fail-fast"})},
                   .shows_no_tests = !shows_rust_tests(context)}};
}

}  // namespace ciplan::ecosystems
