#include <doctest/doctest.h>

#include "helpers/manifests.h"

namespace ciplan::testing {
namespace {

std::string npm_app(const std::string& rest) {
  const std::string all = surveyed({{"app/package.json", package_json("app", rest)},
                                    {"lib/package.json", package_json("@acme/lib")},
                                    {"packs/x.tgz", ""}});
  return replace_all(all, "lib(@acme/lib):\n", "");
}

TEST_CASE("every npm section is a build dependency") {
  for (const std::string_view section :
       {"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"}) {
    CHECK(npm_app(concat('"', section, R"(": {"@acme/lib": "^1", "react": "*"})")) == "app(app): lib=build\n");
  }
  CHECK(npm_app(R"("dependencies": {}, "dependencies": {"@acme/lib": "*"}, "devDependencies": [])") ==
        "app(app): lib=build\n");
}

TEST_CASE("npm specifiers and aliases") {
  for (const std::string_view entry :
       {R"("@acme/lib": "workspace:*")", R"("@acme/lib": "workspace:packages/lib")", R"("@acme/lib": "catalog:")",
        R"("@acme/lib": "npm:^1.0.0")", R"("@acme/lib": "npm:1.0.0")", R"("x": "npm:@acme/lib@^1")",
        R"("x": "npm:@acme/lib")", R"("x": "workspace:@acme/lib@*")", R"("x": "workspace:../lib")", R"("x": "../lib")",
        R"("x": "file:../lib/")", R"("x": "link:../lib")", R"("x": "portal:..\\lib")"}) {
    CAPTURE(entry);
    CHECK(npm_app(concat(R"("dependencies": {)", entry, '}')) == "app(app): lib=build\n");
  }
  CHECK(npm_app(R"("dependencies": {"@acme/lib": "npm:other@1", "x": "file:../../elsewhere"})") == "app(app):\n");
  CHECK(npm_app(R"("dependencies": {"x": "file:../packs/x.tgz"})") == "app(app): path:packs/x.tgz=build\n");
}

TEST_CASE("each npm workspace format, with negations") {
  const std::vector<Files> roots = {
      {{"package.json", package_json("top", R"("workspaces": ["./p/*/", "examples/**", "!p/old"])")}},
      {{"package.json", R"({"workspaces": {"packages": ["p/*", "examples/*", "!**/old/**"]}})"}},
      {{"package.json", package_json("top")}, {"pnpm-workspace.yaml", "packages: [p/**, examples/demo, '!p/old']"}},
      {{"lerna.json", R"({"packages": ["{p,examples}/**", "!p/o*"]})"}}};
  for (Files files : roots) {
    files.insert({{"p/a/package.json", package_json("a")},
                  {"p/a/esm/package.json", R"({"type": "module"})"},
                  {"p/a/node_modules/x/package.json", "not read"},
                  {"p/old/package.json", "not read"},
                  {"examples/demo/package.json", package_json("demo", R"("dependencies": {"a": "*"})")}});
    CHECK(surveyed(files) == "examples/demo(demo): p/a=build\np/a(a):\n");
  }
}

TEST_CASE("package.yaml is npm's only under pnpm") {
  Files files = {{"a/package.yaml", "name: a\ndependencies: {b: 1}"}, {"b/package.json", package_json("b")}};
  CHECK(surveyed(files) == "b(b):\n");
  files["pnpm-workspace.yaml"] = "packages: ['*']";
  CHECK(surveyed(files) == "a(a): b=build\nb(b):\n");
}

TEST_CASE("what package.json gets wrong is reported with its place") {
  CHECK(last_line(npm_app(R"("dependencies": ["x"])")) ==
        "app/package.json:2:1: error: 'dependencies' must be a table of keys and values");
  CHECK(last_line(npm_app(R"("dependencies": {"x": "workspace:*"})")) ==
        "app/package.json:2:18: warning: 'x' is to come from the workspace, which does not have it");
  CHECK(last_line(npm_app(R"("dependencies": {"x": "file:../gone"})")) ==
        "app/package.json:2:18: warning: the dependency's path 'gone' is not in the repository");
  CHECK(last_line(npm_app(R"("dependencies": {"x": "file:.."})")) ==
        "app/package.json:2:18: warning: the dependency's path is the top, which holds no package");
  CHECK(last_line(npm_app(R"("workspaces": ["a/{b"])")) ==
        "app/package.json:2:16: error: the pattern 'a/{b' cannot be read");
  CHECK(last_line(npm_app(R"("a": 1,)")).starts_with("app/package.json:2:8: error: not valid JSON"));
}

}  // namespace
}  // namespace ciplan::testing
