#include <doctest/doctest.h>

#include "helpers/manifests.h"

namespace ciplan::testing {
namespace {

std::string cargo_app(const std::string& rest, const std::string& workspace = "", Files more = {}) {
  more.insert({{"Cargo.toml", "[workspace]\nmembers = ['app']\n" + workspace},
               {"app/Cargo.toml", cargo_toml("app", rest)},
               {"lib/Cargo.toml", cargo_toml("lib")}});
  return replace_all(surveyed(more), "lib(lib):\n", "");
}

TEST_CASE("each Cargo table has its kind") {
  for (const std::string_view table : {"dependencies", "build-dependencies", "build_dependencies",
                                       "target.'cfg(unix)'.dependencies", "target.wasm32.build-dependencies"}) {
    CHECK(cargo_app(concat('[', table, "]\nlib = {path = '../lib'}")) == "app(app): lib=build\n");
  }
  for (const std::string_view table : {"dev-dependencies", "target.'cfg(unix)'.dev-dependencies"}) {
    CHECK(cargo_app(concat('[', table, ".x]\npackage = 'lib'\npath = '../lib'")) == "app(app): lib=test\n");
  }
}

TEST_CASE("a crate inherits from its workspace") {
  const std::string table = "[workspace.dependencies]\nx = {package = 'lib', path = 'lib'}\nserde = '1'";
  CHECK(cargo_app("[dependencies]\nx.workspace = true\nserde.workspace = true", table) == "app(app): lib=build\n");
  CHECK(last_line(cargo_app("[dependencies]\ny.workspace = true", table)) ==
        "app/Cargo.toml:4:1: warning: 'y' is to come from the workspace, which does not have it");
  CHECK(surveyed({{"app/Cargo.toml", cargo_toml("app", "workspace = '../ws'\n[dependencies]\nx.workspace = true")},
                  {"ws/Cargo.toml", "[workspace]\n" + table},
                  {"ws/lib/Cargo.toml", cargo_toml("lib")}}) == "app(app): ws/lib=build\nws/lib(lib):\n");
}

TEST_CASE("a crate without a path comes from the registry, unless it is patched") {
  const std::string by_version = "[dependencies]\nx = {package = 'lib', version = '1'}";
  const std::string patch = "[patch.crates-io]\nlib = {path = 'lib'}";
  CHECK(cargo_app(by_version) == "app(app):\n");
  CHECK(cargo_app(by_version, patch) == "app(app): lib=build\n");
  CHECK(cargo_app(by_version, "[replace]\n'lib:1.0.0' = {path = 'lib'}") == "app(app): lib=build\n");
  CHECK(cargo_app(by_version, "", {{".cargo/config.toml", patch}}) == "app(app): lib=build\n");
  CHECK(cargo_app(by_version, "", {{".cargo/config", patch}}) == "app(app): lib=build\n");
}

TEST_CASE("an excluded crate is passed over, unless a path leads to it or it is a workspace") {
  const Files old = {{"old/a/Cargo.toml", cargo_toml("a")}};
  CHECK(cargo_app("", "exclude = ['old']", old) == "app(app):\n");
  CHECK(cargo_app("[dependencies]\na.path = '../old/a'", "exclude = ['old']", old) ==
        "app(app): old/a=build\nold/a(a):\n");
  CHECK(cargo_app("", "exclude = ['old']", {{"old/Cargo.toml", cargo_toml("old", "[workspace]")}}) ==
        "app(app):\nold(old):\n");
}

TEST_CASE("a path into a submodule leads to the submodule") {
  CHECK(cargo_app("[dependencies]\nx.path = '../sub/crates/x'", "", {{"sub", ""}}) == "app(app): path:sub=build\n");
}

TEST_CASE("a Cargo.toml that declares nothing is an error") {
  CHECK(last_line(surveyed({{"a/Cargo.toml", ""}})) ==
        "a/Cargo.toml:1:1: error: there is neither a [package] nor a [workspace]");
}

TEST_CASE("a patch reaches a crate through a third party") {
  const std::string patch = "[patch.crates-io]\nlib = {path = 'lib'}";
  const std::string needs = "[dev-dependencies]\nplugin = '1'";
  const auto locked = [](std::string_view of_plugin) {
    return Files{{"Cargo.lock", concat("[[package]]\nname = 'app'\nversion = '1'\ndependencies = ['plugin']\n"
                                       "[[package]]\nname = 'lib'\nversion = '1'\n"
                                       "[[package]]\nname = 'plugin'\nversion = '1'\nsource = 'registry+x'\n",
                                       of_plugin)}};
  };
  CHECK(cargo_app(needs, patch, locked("dependencies = ['lib']")) == "app(app): lib=test\n");
  CHECK(cargo_app(needs, patch, locked("")) == "app(app):\n");
  CHECK(cargo_app(needs, patch, locked("dependencies = ['missing']")) == "app(app): lib=test?\n");
  CHECK(cargo_app(needs, patch) == "app(app): lib=test?\n");
}

TEST_CASE("every patch of one name counts") {
  CHECK(cargo_app("[dependencies]\nlib = '1'",
                  "[patch.crates-io]\nlib.path = 'lib'\nold = {package = 'lib', path = 'old'}",
                  {{"old/Cargo.toml", cargo_toml("lib")}}) == "app(app): lib=build old=build\nold(lib):\n");
}

TEST_CASE("a target in another crate brings its folder") {
  CHECK(cargo_app("[[test]]\npath = '../lib/tests/a.rs'", "", {{"lib/tests/a.rs", ""}}) ==
        "app(app): path:lib/tests=test\n");
}

}  // namespace
}  // namespace ciplan::testing
