#include <doctest/doctest.h>

#include "ecosystems/cargo/cargo.h"
#include "ecosystems/go/go.h"
#include "helpers/manifests.h"

namespace ciplan::testing {
namespace {

std::string embedded_by(const std::string& path, const std::string& text) {
  const Files files = {{"README.md", ""}, {"a/README.md", ""}, {"a/docs/x y.md", ""}, {"a/docs/deep/z.md", ""}};
  const auto find = path.ends_with(".go") ? ecosystems::go_references : ecosystems::rust_references;
  std::vector<std::string> paths;
  for (const ecosystems::Reference& reference : find(tree_of(files), {path, text}, {nullptr, "a"})) {
    if (reference.kind == ecosystems::Reference::Kind::embedded) paths.push_back(reference.target);
  }
  return join(paths, "|");
}

TEST_CASE("the files that Rust includes") {
  CHECK(embedded_by("a/src/lib.rs", R"(#![doc = include_str!("../README.md")])") == "a/README.md");
  CHECK(embedded_by("a/src/lib.rs", "fn f<'a>(q: &'a u8) { '\"'; include_bytes!(\n r#\"../../README.md\"#) }") ==
        "README.md");
  CHECK(embedded_by("a/src/b/c.rs", R"(include!(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/", "x y.md"));)") ==
        "a/docs/x y.md");
  CHECK(embedded_by("a/src/lib.rs", R"(#[path = "../docs/deep/z.md"] mod z;)") == "a/docs/deep/z.md");
  CHECK(embedded_by("a/lib.rs", R"(/* include_str!("README.md") */ include_str!("gone.md"); include!()") == "");
}

TEST_CASE("the files that Go embeds") {
  CHECK(embedded_by("a/a.go", "//go:embed README.md \"docs/x y.md\"\nvar s string") == "a/README.md|a/docs/x y.md");
  CHECK(embedded_by("a/a.go", "\t//go:embed all:docs") == "a/docs/deep/z.md|a/docs/x y.md");
  CHECK(embedded_by("a/a.go", "//go:embed *.md") == "a/README.md");
  CHECK(embedded_by("a/a.go", "// no //go:embed README.md") == "");
}

}  // namespace
}  // namespace ciplan::testing
