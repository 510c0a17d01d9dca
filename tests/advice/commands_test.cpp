#include "advice/init/first_map.h"

#include <doctest/doctest.h>

#include "helpers/manifests.h"

namespace ciplan::testing {
namespace {

// Of the package in app/.
std::map<std::string, std::string> app_commands(const Files& files) {
  const ecosystems::SourceTree tree = tree_of(files);
  const ecosystems::Survey survey = survey_repository(tree);
  FirstMap map = make_first_map(tree, survey);
  add_commands(map, tree, survey);
  return map.packages.at(map.owner_of("app").value()).commands;
}

TEST_CASE("a directory with several manifests runs the commands of each") {
  CHECK(app_commands({{"app/go.mod", "module a"}, {"app/Cargo.toml", cargo_toml("a", "[workspace]")}}) ==
        std::map<std::string, std::string>{{"build", "cargo build --package a && go build ./..."},
                                           {"test", "cargo test --package a && go test ./..."}});
}

TEST_CASE("npm dependencies are built in order, by the tool whose lockfile is there") {
  Files files = {{"package.json", R"({"workspaces": ["*"]})"},
                 {"app/package.json", package_json("app", R"("dependencies": {"a": "*"})")},
                 {"a/package.json", package_json("a", R"("dependencies": {"z": "*"})")},
                 {"it's $z/package.json", package_json("z")},
                 {"package-lock.json", ""}};
  CHECK(
      app_commands(files).at("setup") ==
      R"((cd .. && npm ci) && (cd '../it'\''s $z' && npm run --if-present build) && (cd ../a && npm run --if-present build))");
  files["yarn.lock"] = "";
  CHECK(app_commands(files).at("build") == "yarn exec -- npm run --if-present build");
  files["pnpm-lock.yaml"] = "";
  CHECK(app_commands(files).at("setup") ==
        "corepack enable && (cd .. && pnpm install) && pnpm --filter '{.}^...' run --if-present build");
}

TEST_CASE("Python packages use uv or Poetry if they are set up for it, and otherwise pip with paths") {
  Files files = {{"app/pyproject.toml", pyproject("app",
                                                  "dependencies = ['lib']\noptional-dependencies.test = ['six']\n"
                                                  "[build-system]\nrequires = ['tool']")},
                 {"app/tests/test_a.py", ""},
                 {"lib/pyproject.toml", pyproject("lib", "[dependency-groups]\ndev = ['unused']")},
                 {"tool/pyproject.toml", pyproject("tool")},
                 {"unused/pyproject.toml", pyproject("unused")}};
  CHECK(app_commands(files).at("setup").ends_with("pip wheel --no-deps -w $RUNNER_TEMP ../tool"));
  CHECK(app_commands(files).at("test") == "pip install pytest -e '.[test]' -e ../tool -e ../lib && python -m pytest");
  files["app/uv.lock"] = "";
  CHECK(app_commands(files).at("test") == "uv run --extra test --with pytest python -m pytest");
  files["app/poetry.lock"] = "";
  files.erase("app/tests/test_a.py");
  CHECK(app_commands(files).at("test").ends_with("&& { poetry run pytest || [ $? = 5 ]; }"));
}

}  // namespace
}  // namespace ciplan::testing
