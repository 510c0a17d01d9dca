#include <doctest/doctest.h>

#include "formats/yaml.h"
#include "helpers/temp_repo.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

TempRepo app_and_lib(const std::string& app_keys) {
  TempRepo repo;
  repo.write("app/go.mod", "module app\nrequire lib v1\n");
  repo.write("lib/go.mod", "module lib\n");
  repo.write("ciplan.yml", "version: 1\npackages:\n  lib: {root: lib}\n  app: {root: app" + app_keys + "}\n");
  return repo;
}

TEST_CASE("check passes a sound map, from any folder and before any commit") {
  const Outcome outcome = app_and_lib(", depends: lib").ciplan({"check", "--strict"}, {.cwd = "app"});
  CHECK(outcome.exit == 0);
  CHECK(outcome.out == "ciplan.yml: 0 errors, 0 warnings (2 packages, 3 files, 2 manifests read)\n");
  CHECK(outcome.err == "");
}

TEST_CASE("check exits with 1 for a missing dependency, also one that a sparse checkout hides") {
  const TempRepo repo = app_and_lib("");
  repo.commit();
  repo.git({"sparse-checkout", "set", "lib"});
  REQUIRE_FALSE(repo.exists("app/go.mod"));
  const Outcome outcome = repo.ciplan({"check"});
  CHECK(outcome.exit == 1);
  CHECK(outcome.err ==
        "app/go.mod:2:1: error: 'app' needs 'lib' to build, but the map lacks that dependency\n"
        "  hint: put 'lib' in the 'depends' of 'app' (ciplan.yml:4) as 'build', or waive it in 'ignore_depends'\n");
}

TEST_CASE("check sees a root that was deleted but not yet committed") {
  const TempRepo repo = app_and_lib(", depends: lib");
  repo.commit();
  repo.remove("lib");
  const Outcome outcome = repo.ciplan({"check"});
  CHECK(outcome.exit == 1);
  CHECK(outcome.err.starts_with("ciplan.yml:3:15: error: the root 'lib' of 'lib' does not exist\n"));
}

TEST_CASE("warnings fail check only with --strict") {
  const TempRepo repo = app_and_lib(", depends: lib");
  repo.symlink("lib/go.mod", "nowhere");
  const Outcome outcome = repo.ciplan({"check"});
  CHECK(outcome.exit == 0);
  CHECK(outcome.err.starts_with("lib/go.mod: warning: 'lib/go.mod' does not lead to a file\n"));
  CHECK(outcome.out == "ciplan.yml: 0 errors, 1 warning (2 packages, 3 files, 1 manifest read, 1 unreadable)\n");
  CHECK(repo.ciplan({"check", "--strict"}).exit == 1);
}

TEST_CASE("check of a map that does not load is bad input") {
  const Outcome outcome = app_and_lib(", depends: nothing").ciplan({"check"});
  CHECK(outcome.exit == 2);
  CHECK(outcome.out == "");
}

TEST_CASE("the command of the pre-commit hook runs, and fails on a bad map") {
  const Value hook = parse_yaml({"hooks", read_file(CIPLAN_SOURCE_DIR "/.pre-commit-hooks.yaml")}).items.at(0);
  const std::vector<std::string_view> words = split(hook["entry"].text, ' ');
  REQUIRE(words.at(0) == "ciplan");
  CHECK(hook["pass_filenames"].text == "false");
  CHECK(app_and_lib("").ciplan({words.begin() + 1, words.end()}).exit == 1);
  CHECK(app_and_lib(", ignore_depends: lib").ciplan({words.begin() + 1, words.end()}).exit == 0);
}

}  // namespace
}  // namespace ciplan::testing
