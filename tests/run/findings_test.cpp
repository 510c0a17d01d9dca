#include "run/findings.h"

#include <doctest/doctest.h>

#include "helpers/manifests.h"
#include "map/selector.h"

namespace ciplan::testing {
namespace {

const Files traced_files = {{"app/package.json", package_json("app")},
                            {"app/app.test.js", ""},
                            {"app/README.md", ""},
                            {"lib/package.json", package_json("lib")},
                            {"lib/data/[a].txt", ""},
                            {"lib/tests/case.txt", ""},
                            {"docs/guide.md", ""}};

// Empty if the reads are clean.
std::string lines_after(const std::string& task, const std::set<std::string>& reads, const std::string& more = "",
                        bool may_read_own_tests = false) {
  const Tree tree = tree_of(traced_files);
  const Map map = discovered_map(tree, more);
  run::ReadChecker checker(map, tree);
  checker.check(task, select_tasks(map, task), reads, may_read_own_tests);
  return run::lines_to_add(map, checker.findings());
}

TEST_CASE("whatever a task reads, the printed lines make that clean") {
  for (const std::string task : {"app:build", "app:test"}) {
    for (const auto& [path, text] : traced_files) {
      const std::string lines = lines_after(task, {path});
      CAPTURE(lines);
      CHECK(lines.empty() == (path == "app/package.json" || (task == "app:test" && path == "app/app.test.js")));
      CHECK(lines_after(task, {path}, lines) == "");
    }
  }
  CHECK(lines_after("app:test", {"lib/data/[a].txt", "untracked"}) ==
        "packages:\n  app:\n    root: app\n    tasks:\n      test: {paths: [\"lib/data/\\\\[a\\\\].txt\"]}\n");
}

TEST_CASE("a rule or an ignore_depends of the user's is a waiver") {
  CHECK(lines_after("app:test", {"docs/guide.md"}, "rules: [{match: docs/, run: none}]") == "");
  CHECK(lines_after("app:test", {"lib/package.json"}, "packages: {app: {ignore_depends: lib}}") == "");
  CHECK(lines_after("lib:build", {"lib/tests/case.txt"}, "rules: [{inside: tests/, as: tests}]") == "");
  CHECK(lines_after("app:test", {"lib/tests/case.txt"}, "rules: [{inside: tests/, as: tests}]") != "");
}

TEST_CASE("a package manager's build may read the package's own tests") {
  CHECK(lines_after("app:build", {"app/app.test.js"}, "", true) == "");
  CHECK(lines_after("app:build", {"lib/tests/case.txt"}, "", true) != "");
}

}  // namespace
}  // namespace ciplan::testing
