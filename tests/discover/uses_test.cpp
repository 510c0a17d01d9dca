#include "engine/explain/path_story.h"
#include "fixture.h"

namespace ciplan::testing {
namespace {

// An npm workspace with a member for each name, below p/.
Files with_members(std::string_view names, Files files, std::string_view of_root = "") {
  files.emplace("package.json", concat(R"({"workspaces": ["p/*"])", of_root.empty() ? "" : ", ", of_root, '}'));
  for (const std::string_view name : split(names, ' ')) {
    files.emplace(concat("p/", name, "/package.json"), package_json(name));
    files.emplace(concat("p/", name, "/src/index.js"), "");
  }
  return files;
}

TEST_CASE("an import is an edge, through an alias too, and only a test's if only a test has it") {
  const Initialized runs(
      with_members("api log ui", {{"tsconfig.json", R"({"compilerOptions": {"paths": {"@x/*": ["p/*/src"]}}})"},
                                  {"p/api/src/main.ts", "import 'log/deep'"},
                                  {"p/log/a.test.ts", "import { card } from '@x/ui'"}}));
  CHECK(runs("p/log/src/index.js") == "api:build api:test log:build log:test");
  CHECK(runs("p/ui/src/index.js") == "log:test ui:build ui:test");
}

TEST_CASE("a path in any text is a use of that file, and of no other") {
  const Files others = with_empty({}, "p/lib/schema.json p/lib/src/_colors.scss p/lib/README.md");
  const auto runs_app = [&](const Files::value_type& file, const std::string& changed) {
    Files files = others;
    files.insert(file);
    const Initialized runs(with_members("app lib", files));
    return runs(changed).starts_with("app:build") && !runs("p/lib/src/index.js").starts_with("app:");
  };
  CHECK(runs_app({"p/app/package.json", package_json("app", R"("scripts": {"prebuild": "gen ../lib/schema.json"})")},
                 "p/lib/schema.json"));
  CHECK(runs_app({"p/app/src/a.scss", "@use '../../lib/src/colors';"}, "p/lib/src/_colors.scss"));
  CHECK(runs_app({"p/app/Dockerfile", "COPY p/lib/schema.json ."}, "p/lib/schema.json"));
  CHECK(runs_app({"p/app/gen.sh", "cat ../lib/README.md"}, "p/lib/README.md"));
  CHECK(runs_app({"p/app/a.js", "read(path.join(__dirname, '..', name, 'schema.json'))"}, "p/lib/schema.json"));
  CHECK(!runs_app({"p/app/test/fixtures/a.js", "read('../../../lib/schema.json')"}, "p/lib/schema.json"));
}

TEST_CASE("a name counts when its target is gone") {
  const Initialized runs(
      with_members("app lib", {{"p/app/a.test.js", "read('../../docs/gone.md'); import('../lib/gone')"}}));
  CHECK(runs("docs/gone.md") == "app:test");
  CHECK(runs("p/lib/gone.js") == "app:test lib:build lib:test");
}

TEST_CASE("a folder that holds a package is an edge to it") {
  const Initialized runs(with_members("api jobs site", {{"p/api/Dockerfile", "COPY p/api ./api\nCOPY p/jobs ./jobs"}}));
  CHECK(runs("p/jobs/new.js") == "api:build api:test jobs:build jobs:test");
}

TEST_CASE("pip's pins and Cargo's build scripts may lie in a sibling") {
  const Initialized runs({{"api/pyproject.toml", pyproject("api")},
                          {"api/pins.txt", ""},
                          {"job/pyproject.toml", pyproject("job")},
                          {"job/requirements.txt", "-c ../api/pins.txt"},
                          {"cli/Cargo.toml", cargo_toml("cli")},
                          {"cli/build.rs", R"(println!("cargo:rerun-if-changed=../job/table.json");)"},
                          {"job/table.json", ""}});
  CHECK(runs("api/pins.txt") == "api:build api:test job:build job:test");
  CHECK(runs("job/table.json") == "cli:build cli:test job:build job:test");
}

TEST_CASE("prose that is compiled, tested, shipped or compared is no longer prose") {
  CHECK(Initialized(with_members("ui", {{"p/ui/.storybook/main.js", "({stories: ['../docs/**/*.mdx']})"},
                                        {"p/ui/docs/a.mdx", ""}}))("p/ui/docs/new.mdx") == "ui:build ui:test");
  CHECK(
      Initialized(with_empty({{"a/pyproject.toml", pyproject("a", "[tool.pytest]\naddopts = '--doctest-glob=*.rst'")}},
                             "a/docs/a.rst"))("a/docs/a.rst") == "a:test");
  const Initialized runs(with_members(
      "gen site", with_empty({{"p/gen/package.json", package_json("gen", R"("files": ["docs", "README.md"])")},
                              {"p/gen/template-app/package.json", package_json("app")},
                              {"p/site/package.json", package_json("site", R"("dependencies": {"vitepress": "1"})")},
                              {"p/site/a.md", "<!--@include: ../gen/CHANGELOG.md-->"}},
                             "p/gen/docs/a.md p/gen/README.md p/gen/CHANGELOG.md fixtures/README.md")));
  CHECK(runs("p/gen/docs/a.md") == "gen:build gen:test");
  CHECK(runs("p/gen/README.md") == "gen:build");
  CHECK(runs("p/gen/template-app/README.md") == "gen:build gen:test");
  CHECK(runs("p/gen/CHANGELOG.md") == "site:build site:test");
  CHECK(runs("fixtures/README.md") == "all");
}

TEST_CASE("the root's scripts count for the members that have none of their own") {
  const Initialized runs(
      with_members("a b", {{"p/b/package.json", package_json("b", R"("scripts": {"test": "x"})")}, {"doc/a.md", ""}},
                   R"("scripts": {"lint": "markdownlint .", "test": "npm run lint"})"));
  CHECK(runs("doc/a.md") == "a:test");
}

TEST_CASE("the root's test script counts for all members if each has its own") {
  const Initialized runs(
      with_members("a", {{"p/a/package.json", package_json("a", R"("scripts": {"test": "x"})")}, {"doc/a.md", ""}},
                   R"("scripts": {"test": "markdownlint ."})"));
  CHECK(runs("doc/a.md") == "a:test");
}

TEST_CASE("a formatter in a test script also reads YAML, and the hidden files beside it") {
  const Initialized runs(with_members("a", {{".editorconfig", ""}, {".github/FUNDING.yml", ""}},
                                      R"("scripts": {"test": "prettier --check ."})"));
  CHECK(runs(".editorconfig") == "a:test");
  CHECK(runs(".github/FUNDING.yml") == "a:test");
}

TEST_CASE("a root's dependency on a member reaches those that name it, or its program") {
  Files files = {{"p/tool/package.json", package_json("tool", R"("bin": {"make-it": "cli.js"})")},
                 {"p/app/package.json", package_json("app", R"("scripts": {"build": "make-it --all"})")}};
  const std::string_view of_root = R"("devDependencies": {"tool": "*"})";
  CHECK(Initialized(with_members("app other tool", files, of_root))("p/tool/cli.js") ==
        "app:build app:test tool:build tool:test");
  files["vitest.config.js"] = "export default {reporters: ['tool']}";
  CHECK(Initialized(with_members("app other tool", files, of_root))("p/tool/cli.js") ==
        "app:build app:test other:test tool:build tool:test");
}

TEST_CASE("edges that are declared to a task runner") {
  const auto runs_with = [](const Files& files) {
    return Initialized(with_members("a b c", files))("p/b/src/index.js");
  };
  const std::string both = "a:build a:test b:build b:test";
  CHECK(runs_with({{"p/a/project.json", R"({"implicitDependencies": ["bee", "!c"]})"},
                   {"p/b/project.json", R"({"name": "bee"})"}}) == both);
  CHECK(runs_with({{"turbo.json",
                    "{\"tasks\": {// A comment.\n\"a#build\": {\"dependsOn\": [\"^build\", \"b#emit\"]}}}"}}) == both);
  CHECK(runs_with({{"p/a/moon.yml", "dependsOn: [{id: b}]"}}) == both);
}

TEST_CASE("what lies above the members, and governs them, selects them") {
  const Initialized python(with_empty({{"pyproject.toml", pyproject("top", "[tool.uv.workspace]\nmembers = ['a']")},
                                       {"a/pyproject.toml", pyproject("a")}},
                                      "src/top.py conftest.py"));
  CHECK(python("conftest.py") == "a:test top:test");
  CHECK(python("pytest.ini") == "a:test top:test");
  const Initialized nested(with_empty({{"web/package.json", package_json("web", R"("workspaces": ["a"])")},
                                       {"web/a/package.json", package_json("a")},
                                       {"go/go.mod", "module go"}},
                                      "web/src/a.js web/patches/x.patch"));
  CHECK(nested("web/patches/x.patch") == "a:build a:test web:build web:test");
}

TEST_CASE("what concerns one package alone does not run the others") {
  CHECK(Initialized(with_members("app ui", {{"p/app/src/a.js", "import 'ui'"}}))("p/ui/src/card.stories.tsx") ==
        "ui:test");
  CHECK(Initialized({{"pyproject.toml", "[tool.poetry]\nname = 'shop'"},
                     {"poetry.lock", ""},
                     {"web/package.json", package_json("web")}})("poetry.lock") == "shop:build shop:test");
  CHECK(Initialized(with_members("lib", {{"site/package.json", package_json("site", R"("dependencies": {"lib": "1"})")},
                                         {"site/yarn.lock", ""}}))("p/lib/src/index.js") == "lib:build lib:test");
}

TEST_CASE("the outermost folder of a build that is not read is a package") {
  const Initialized runs(
      with_empty({{"package.json", package_json("lint")},
                  {"src/orders/app/A.java", "load(\"../../cart/prices.csv\")"},
                  {"py/pyproject.toml", pyproject("py")}},
                 "src/orders/build.sbt src/orders/app/build.sbt src/cart/mix.exs src/cart/prices.csv "
                 "src/pay/mix.exs py/native/CMakeLists.txt tests/data/build.sbt"));
  CHECK(runs.names() == "lint= py=py cart=src/cart orders=src/orders pay=src/pay");
  CHECK(runs("src/orders/app/A.java") == "lint:build lint:test orders:build orders:test");
  CHECK(runs("src/pay/pay.ex") == "cart:build cart:test lint:build lint:test pay:build pay:test");
  CHECK(runs("src/cart/prices.csv").find("orders:build") != std::string::npos);
}

TEST_CASE("the map's rules and waivers win over a use") {
  const Files files = with_members("app lib", {{"p/app/a.js", "read('../lib/README.md')"}, {"p/lib/README.md", ""}});
  CHECK(Initialized(files)("p/lib/README.md") == "app:build app:test");
  CHECK(Initialized(files, "rules: {match: '**/*.md', run: none}")("p/lib/README.md") == "");
  CHECK(Initialized(files, "packages: {app: {ignore_depends: lib}}")("p/lib/README.md") == "");
}

TEST_CASE("an explanation gives the file and the line of a use, and check holds a written map to it") {
  const Files files = with_members("app lib", {{"p/app/a.js", "\nread('../lib/README.md')"}, {"p/lib/README.md", ""}});
  const Initialized runs(files);
  const ChangedPath changed = {"p/lib/README.md"};
  Classifier classifier(runs.map());
  CHECK(verdict_steps(runs.map(), changed, classifier.classify(changed)).back().text ==
        "p/app/a.js:2 uses it, so it counts as 'source'");
  const Map written = load_map({"map", "version: 1\npackages: {app: {root: p/app}, lib: {root: p/lib}}"});
  const std::vector<Problem> warnings = audit_map(written, tree_of(files)).findings.warnings;
  REQUIRE(warnings.size() == 1);
  CHECK(render({warnings[0].message, "", warnings[0].file, warnings[0].place}, "warning") ==
        "p/app/a.js:2:6: warning: 'app' may need 'lib' to build, but the map lacks that dependency\n");
}

TEST_CASE("an entry holds by its root, and one that fits nothing runs everything") {
  const Files files = with_members("api site", {});
  CHECK(Initialized(files, "packages: {web: {root: p/site, depends: api}}")("p/api/a.js") ==
        "api:build api:test web:build web:test");
  for (const std::string entry : {"web: {depends: api}", "web: {root: p/web, depends: api}"}) {
    const Initialized runs(files, "packages: {" + entry + '}');
    CHECK(runs("p/api/README.md") == "all");
    CHECK(runs.map().warnings.at(0).message.ends_with(", so every change runs everything"));
  }
  CHECK(Initialized(with_members("b", {{"p/a*/package.json", package_json("a")}}), "unowned: all")("p/a*/a.js") ==
        "a:build a:test");
}

TEST_CASE("past the limit of guessed edges everything runs") {
  Files files;
  for (int index = 0; index < 510; ++index)
    files[concat("m", index, "/setup.py")] = "import setuptools\nsetup(install_requires=f())";
  const Map map = discovered_map(tree_of(files));
  CHECK(map.runs_everything == "the edges that would have to be guessed pass the limit of 250000");
}

TEST_CASE("the code in an imported folder of no package is searched") {
  const Initialized runs(with_members("app log ui", {{"p/app/a.js", "import '../../shared'"},
                                                     {"shared/index.js", "import 'log'"},
                                                     {"shared/fixtures/a.js", "import 'ui'"}}));
  CHECK(runs("p/log/src/index.js") == "app:build app:test log:build log:test");
  CHECK(runs("p/ui/src/index.js") == "ui:build ui:test");
}

}  // namespace
}  // namespace ciplan::testing
