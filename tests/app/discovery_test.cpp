#include "app/steps/discovery.h"

#include <doctest/doctest.h>

#include "app/steps/planning.h"
#include "app/steps/sources.h"
#include "helpers/discovering.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

const char* const components_map = R"(discover:
  folders: {root: "c/*", marker: init.py, extra_paths: "t/{name}/"}
  depends: {file: graph.json, key: "*.needs"}
tasks: {build: false}
)";

MemoryFiles components() {
  return {{"c/bus/init.py", {}}, {"c/fan/init.py", {}}, {"c/lamp/init.py", {}},
          {"t/bus/test.py", {}}, {"c/notes/a.txt", {}}, {"graph.json", {R"({"lamp": {"needs": ["bus"]}, "fan": {}})"}}};
}

}  // namespace

TEST_CASE("a folder with the marker is a package, with the edges of the graph file") {
  const Map map = Discovering{components_map}.load(components());
  CHECK(runs(map, {"c/bus/init.py"}) == "bus:test lamp:test");
  CHECK(runs(map, {"t/fan/new.py"}) == "fan:test");
  CHECK(make_plan(map, {files({"c/notes/a.txt"})}).mode == Mode::full);
  SUBCASE("without a base, the graph file selects all that it could") {
    CHECK(runs(map, {"graph.json"}) == "bus:test fan:test lamp:test");
  }
}

TEST_CASE("what the code behind a symlink names counts for the package with the link") {
  const MemoryFiles base = edited(pnpm_workspace({{"app", {}}, {"lib", {}}, {"log", {}}}),
                                  {{"p/lib/src/near.js", {"import './helper.js'"}},
                                   {"p/lib/src/alias.js", link_to("near.js")},
                                   {"p/lib/src/helper.js", {}},
                                   {"p/lib/src/alone.js", {}},
                                   {"p/lib/data/a.txt", {}},
                                   {"p/lib/README.md", {}},
                                   {"p/log/index.js", {}},
                                   {"shared/far.js", {"import 'log'"}},
                                   {"shared/beside.js", {"import '../log/index.js'"}},
                                   {"links/inner", link_to("../shared")},
                                   {"loop.js", link_to("p/app/a.js")},
                                   {"common", link_to("shared")}});
  const auto runs_of_app = [&](const std::string& link, const std::string& target, const std::string& changed) {
    Discovering repo{"discover: true"};
    const Map map = repo.load(edited(base, {{"p/app/" + link, link_to(target)}}));
    const std::string all = runs(map, {changed});
    return all.substr(std::min(all.find("app:"), all.size()));  // The others are upstream, so they come first.
  };
  CHECK(runs_of_app("a.js", "../../shared/far.js", "p/log/index.js") == "app:build app:test");
  CHECK(runs_of_app("a.js", "../lib/src/near.js", "p/lib/src/helper.js") == "app:build app:test");
  CHECK(runs_of_app("a.js", "../lib/src/alias.js", "p/lib/src/helper.js") == "app:build app:test");
  CHECK(runs_of_app("a.test.js", "../lib/src/near.js", "p/lib/src/helper.js") == "app:test");
  CHECK(runs_of_app("vendored", "../../shared", "p/log/index.js") == "app:build app:test");
  CHECK(runs_of_app("vendored", "../../common", "p/log/index.js") == "app:build app:test");
  CHECK(runs_of_app("vendored", "../../links", "p/log/index.js") == "app:build app:test");
  CHECK(runs_of_app("a.js", "../../shared/beside.js", "p/log/index.js") == "app:build app:test");
  CHECK(runs_of_app("test", "../../shared", "p/log/index.js") == "app:test");

  CHECK(runs_of_app("a.js", "../lib/src/alone.js", "p/lib/src/helper.js") == "");
  CHECK(runs_of_app("data", "../lib/data", "p/lib/src/helper.js") == "");
  CHECK(runs_of_app("README.md", "../lib/README.md", "p/lib/src/helper.js") == "");
  CHECK(runs_of_app("a.js", "../../loop.js", "p/log/index.js") == "");
  CHECK(runs_of_app("top", "../..", "p/log/index.js") == "");
}

TEST_CASE("a new, a removed and a rewired folder select only what they must, by diff and by receipts") {
  Discovering repo{components_map};
  const MemoryFiles base = components();
  MemoryFiles head;
  std::string reasons;
  std::string unproven;
  SUBCASE("new") {
    head = edited(base, {{"c/air/init.py", {}}, {"graph.json", {"{air: {needs: [lamp]}, lamp: {needs: bus}}"}}});
    reasons = "air:test: c/air/init.py changed";
    unproven = "air:test";
  }
  SUBCASE("removed") {
    head = edited(base, {{"graph.json", {"{}"}}}, {"c/bus/init.py", "t/bus/test.py"});
    reasons = "lamp:test: lamp no longer depends on bus";
    unproven = "lamp:test";
  }
  SUBCASE("an edge") {
    head = edited(base, {{"graph.json", {"{fan: {needs: [bus]}, lamp: {needs: [bus]}}"}}});
    reasons = "fan:test: fan now depends on bus";
    unproven = "fan:test";
  }
  SUBCASE("the same edges in other words") { head = edited(base, {{"graph.json", {"lamp: {needs: [bus, bus]}"}}}); }
  CHECK(repo.reasons(base, head) == reasons);
  CHECK(repo.unproven(base, head) == unproven);
}

TEST_CASE("a new package that depends on a cycle leaves the cycle's fingerprints alone") {
  Discovering repo{components_map};
  const std::string cycle = "fan: {needs: [lamp]}\nlamp: {needs: [bus]}\nbus: {needs: [fan]}\n";
  const MemoryFiles base = edited(components(), {{"graph.json", {cycle}}});
  CHECK(repo.unproven(base, edited(base, {{"c/air/init.py", {}}, {"graph.json", {cycle + "air: {needs: [lamp]}"}}})) ==
        "air:test");
}

TEST_CASE("a base whose packages cannot be known selects everything") {
  CHECK(
      Discovering{components_map}
          .reasons(edited(components(), {}, {"graph.json"}), components())
          .starts_with(
              "bus:test: the packages of the base cannot be known: the graph file 'graph.json' does not exist\nfan:"));
}

TEST_CASE("an entry of packages merges over what is found, by name or by root") {
  Discovering repo{concat(components_map, R"(packages:
  fan: {extra_paths: schema/, depends: [bus]}
  light: {root: c/bus, tasks: {lint: {inputs: source}}}
)")};
  CHECK(repo.problems(components()) == "ciplan.yml:7:41 unknown package 'bus'\ngraph.json:1:21 unknown package 'bus'");
  repo.text = replace_all(repo.text, "[bus]", "[light]");
  const Map map = repo.load(edited(components(), {{"graph.json", {"{}"}}}));
  CHECK(runs(map, {"t/bus/test.py"}) == "light:test light:lint fan:test");
  CHECK(runs(map, {"schema/a"}) == "fan:test");
  CHECK(runs(map, {"t/fan/a"}) == "fan:test");
}

TEST_CASE("a graph file may be nested, reversed and of any kind, and an edge can be dropped") {
  Discovering repo{
      "discover:\n  folders: {root: c/*/}\n  depends: {file: g.yml, key: 'all.*.by', reverse: true, kind: test}\n"
      "packages: {lamp: {ignore_depends: bus}}"};
  const Map map = repo.load(edited(components(), {{"g.yml", {"all: {bus: {by: [fan, lamp, notes]}}"}}}));
  CHECK(runs(map, {"c/bus/a"}) == "bus:build bus:test fan:test notes:test");
}

TEST_CASE("mistakes in discover have their place") {
  const auto with_graph = [](const std::string& graph) {
    return Discovering{components_map}.problems(edited(components(), {{"graph.json", {graph}}}));
  };
  CHECK(with_graph("lamp:\n  needs: [buss]") == "graph.json:2:11 unknown package 'buss'");
  CHECK(with_graph("notes: {}") == "graph.json:1:1 unknown package 'notes'");
  CHECK(with_graph("lamp: [bus]") == "graph.json:1:7 'lamp' must be a mapping, but is a list");
  CHECK(with_graph("lamp: {need: [bus]}") ==
        "ciplan.yml:4:36 no entry of the graph file has 'needs', so it gives no edge");
  CHECK(Discovering{components_map}.problems({{"c/a/init.py", {}}}) ==
        "ciplan.yml:4:19 the graph file 'graph.json' does not exist");
  const auto with_map = [](const std::string& text) { return Discovering{text}.problems(components()); };
  CHECK(with_map("discover: {folders: {root: x/*}}") == "ciplan.yml:2:1 'discover' finds no package");
  CHECK(with_map("discover: {folders: {marker: a}}") == "ciplan.yml:2:21 this entry of 'folders' has no 'root'");
  CHECK(with_map("discover: {folders: {root: '*/bus'}}") ==
        "ciplan.yml:2:21 the package in 't/bus' would be the second named 'bus'");
  CHECK(with_map("discover: {folders: {root: c/*}, depends: {file: graph.json, key: needs}}") ==
        "ciplan.yml:2:67 'key' must have one part that is '*', for the package");
  CHECK(with_map("discover: {folders: {root: c/*}}\npackages: {buss: }") ==
        "ciplan.yml:3:12 no package named 'buss' was discovered, so every change runs everything");
}

TEST_CASE("an earlier commit gives its own packages, though the map names later ones") {
  Discovering repo{concat(components_map, "packages: {fan: {depends: bus}}\nrules: {match: x, run: 'fan:*'}")};
  const MemoryFiles early = edited(components(), {{"graph.json", {"{}"}}}, {"c/fan/init.py"});
  const Map map = app::map_at(repo.load(components()), *repo.trees.of(repo.history.tree(early)));
  CHECK(ids(map, plan_everything(map)) == "bus:test lamp:test");
  CHECK(map.warnings.empty());
}

TEST_CASE("a lockfile selects the members whose closure changed, and names the cause") {
  Discovering repo{"discover: true\ntasks: {build: false}"};
  const Members members = {{"app", {"lib"}}, {"lib", {"zod@3.1"}}, {"site", {}}};
  const MemoryFiles other = {{"crate/Cargo.toml", {"[package]\nname = 'crate'"}}};
  const MemoryFiles base = edited(pnpm_workspace(members), other);
  const auto after = [&](const MemoryFiles& written) { return repo.reasons(base, edited(base, written)); };
  CHECK(after(pnpm_workspace({{"app", {"lib"}}, {"lib", {"zod@3.2"}}, {"site", {}}})) ==
        "lib:test: zod 3.1 to 3.2 in pnpm-lock.yaml\napp:test: zod 3.1 to 3.2 in pnpm-lock.yaml");
  CHECK(after(pnpm_workspace({{"app", {"lib"}}, {"lib", {"zod@3.1"}}, {"new", {"lib"}}, {"site", {}}})) ==
        "new:test: p/new/package.json changed");
  CHECK(after(pnpm_workspace(members, "2")).ends_with("site:test: package.json changed"));
  CHECK(after({{"pnpm-lock.yaml", pnpm_workspace(members, "2").at("pnpm-lock.yaml")}})
            .ends_with("site:test: tool 1 to 2 in pnpm-lock.yaml, for the workspace's root"));
  CHECK(after({{"pnpm-lock.yaml", {"lockfileVersion: '99'"}}})
            .starts_with("lib:test: pnpm-lock.yaml changed, and its two versions cannot be compared"));
  CHECK(after({{"package.json", pnpm_workspace(members, "2").at("package.json")}}) ==
        "lib:test: package.json changed\napp:test: package.json changed\nsite:test: package.json changed");
  CHECK(repo.unproven(base, edited(base, {{"package.json", pnpm_workspace(members, "2").at("package.json")}})) ==
        "app:test lib:test site:test");
  CHECK(runs(repo.load(base), {"pnpm-lock.yaml"}) == "lib:test app:test site:test");
  CHECK(runs(repo.load(base), {"p/lib/a.js"}) == "lib:test app:test");
  CHECK(repo.load(base).packages[PackageId{0}].manager_name == "crate");
}

TEST_CASE("yarn.lock selects every member where a resolution holds for one dependent, since it does not say which") {
  const auto workspace = [](std::string_view resolved, std::string_view checksum) -> MemoryFiles {
    const auto member = [](std::string_view name, std::string_view range) {
      return concat("\n'", name, "@workspace:", name, "':\n  resolution: '", name, "@workspace:", name,
                    "'\n  dependencies: {zod: 'npm:", range, "'}\n");
    };
    return {{"package.json", {concat(R"({"workspaces": ["*"], "resolutions": {")", resolved, R"(": "2"}})")}},
            {"a/package.json", {R"({"name": "a", "dependencies": {"zod": "1"}})"}},
            {"b/package.json", {R"({"name": "b", "dependencies": {"zod": "2"}})"}},
            {"yarn.lock",
             {concat("__metadata: {version: 8}\n", member("a", "1"), member("b", "2"),
                     "\n'zod@npm:1': {resolution: 'zod@npm:1'}\n\n'zod@npm:2': {resolution: 'zod@npm:2', checksum: ",
                     checksum, "}\n")}}};
  };
  Discovering repo{"discover: true\ntasks: {build: false}"};
  CHECK(repo.unproven(workspace("**/@types/other", "x"), workspace("**/@types/other", "y")) == "b:test");
  CHECK(repo.unproven(workspace("a/zod", "x"), workspace("a/zod", "y")) == "a:test b:test");
  CHECK(repo.reasons(workspace("a/zod", "x"), workspace("a/zod", "y")).starts_with("a:test: yarn.lock changed, and"));
}

TEST_CASE("a package that the lockfile does not list takes all of it, unless it declares no dependency") {
  Discovering repo{"discover: true\ntasks: {build: false}"};
  const MemoryFiles unlisted = {{"x/asks/package.json", {R"({"name": "asks", "dependencies": {"zod": "*"}})"}},
                                {"x/bare/package.json", {R"({"name": "bare"})"}},
                                {"p/lib/inner/package.json", {R"({"name": "inner"})"}}};
  CHECK(repo.unproven(edited(pnpm_workspace({{"lib", {"zod@1"}}}), unlisted),
                      edited(pnpm_workspace({{"lib", {"zod@2"}}}), unlisted)) == "asks:test inner:test lib:test");
}

TEST_CASE("the map's rules come before the default ones, and its globs say where to look") {
  const MemoryFiles tracked = edited(pnpm_workspace({{"app", {}}, {"lib", {}}, {"old", {}}}),
                                     {{"p/app/README.md", {}}, {"p/lib/README.md", {}}, {"x/go.mod", {"module x"}}});
  const Map map =
      Discovering{"discover: {manifests: ['p/*', '!p/old']}\nrules: {match: p/app/README.md, as: tests}"}.load(tracked);
  CHECK(ids(map, plan_everything(map)) == "app:build app:test lib:build lib:test");
  CHECK(runs(map, {"p/app/README.md", "p/lib/README.md"}) == "app:test");
}

TEST_CASE("a partial clone is asked for all that discovery reads at once") {
  Discovering repo{"discover: true"};
  const MemoryFiles tracked =
      edited(pnpm_workspace({{"app", {}}, {"lib", {}}}), {{"vitest.config.js", {"1"}}, {"p/app/a.js", {"2"}}});
  std::shared_ptr<const Tree> tree = repo.trees.of(repo.history.tree(tracked));
  std::set<ObjectId> forgotten;
  for (const ListedFile& file : tree->files()) forgotten.insert(file.id);
  for (const ObjectId& id : forgotten) repo.history.forget(id);
  app::FetchList to_fetch;
  try {
    app::load_discovering({"ciplan.yml", "version: 1\n" + repo.text}, {}, [&] { return tree; });
  } catch (const git::NotFetched& absent) {
    to_fetch.add_absent(absent);
  }
  CHECK(to_fetch.objects.size() == 7);
  CHECK(to_fetch.objects == forgotten);
}

TEST_CASE("a clone that lacks only source files runs everything, unless it can fetch them") {
  Discovering repo{"discover: true"};
  const MemoryFiles tracked = edited(pnpm_workspace({{"app", {}}, {"lib", {}}}), {{"p/app/a.js", {"import 'lib'"}}});
  std::shared_ptr<const Tree> tree = repo.trees.of(repo.history.tree(tracked));
  repo.history.forget(tree->find("p/app/a.js")->id);
  const auto load = [&](app::IfLacking if_lacking) {
    return app::load_discovering({"map", "version: 1\n" + repo.text}, {}, [&] { return tree; }, if_lacking);
  };
  const Map map = load(app::IfLacking::run_everything);
  CHECK(make_plan(map, {files({"p/lib/a.js"})}).mode == Mode::full);
  CHECK(map.warnings.at(0).message ==
        "this partial clone lacks 1 file that discovery reads, such as 'p/app/a.js', so every change runs everything");
  CHECK_THROWS_AS(load(app::IfLacking::ask_for_them), app::FilesNotFetched);
}

TEST_CASE("what one member chooses for the whole workspace selects those that get it, by diff and by receipts") {
  Discovering repo{"discover: true\ntasks: {build: false}"};
  const auto crate = [](std::string_view name, std::string_view rest) -> MemoryFiles::value_type {
    return {concat(name, "/Cargo.toml"), {concat("[package]\nname = '", name, "'\n[dependencies]\n", rest)}};
  };
  const auto module = [](std::string_view name, std::string_view rest) -> MemoryFiles::value_type {
    return {concat(name, "/go.mod"), {concat("module x/", name, '\n', rest)}};
  };
  const MemoryFiles base = {
      {"Cargo.toml", {"[workspace]\nmembers = ['ra', 'rb', 'rc']\n[workspace.dependencies]\nlog = '1'"}},
      crate("ra", "serde = {version = '1', features = ['rc']}"),
      crate("rb", "serde = '1'"),
      crate("rc", "log.workspace = true"),
      {"go.work", {"use (\n./ga\n./gb\n./gc\n)"}},
      module("ga", "require y/text v1"),
      module("gb", "require y/net v1"),
      module("gc", "")};
  const auto after = [&](const MemoryFiles::value_type& file) { return repo.unproven(base, edited(base, {file})); };
  CHECK(after(crate("ra", "serde = '1'")) == "ra:test rb:test");
  CHECK(after(crate("rb", "serde = {version = '1', features = ['rc']}")) == "rb:test");
  CHECK(after({"Cargo.toml", {replace_all(base.at("Cargo.toml").content, "'1'", "'2'")}}) == "rc:test");
  CHECK(after(module("ga", "require y/text v2")) == "ga:test gb:test");
  CHECK(repo.reasons(base, edited(base, {module("gc", "replace y/net => y/net v0")}))
            .starts_with("ga:test: gc/go.mod changed what the whole workspace is built with"));
}

}  // namespace ciplan::testing
