#include "map/load/load.h"

#include <doctest/doctest.h>

#include "helpers/maps.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

// Both take up line 2, so that a mistake after them is on line 3.
const std::string one_package = "packages: {lib: {root: lib}}\n";
const std::string two_lines = "lines: {old: {status: maintenance, vars: {kit: 1}}, new: {status: current}}\n";

}  // namespace

TEST_CASE("a flag is true or false in any letter case, and nothing else") {
  const Map map =
      map_of(one_package + "tasks: {build: False, test: TRUE}\nrules: [{match: a, skip_symlinks: True, run: none}]");
  CHECK(map.task_names == Names{"test"});
  CHECK(map.rules[RuleId{0}].skip_symlinks);
  CHECK(mistakes_of(one_package + "rules: [{match: a, skip_symlinks: yes, run: none}]") ==
        "3:35 'skip_symlinks' cannot be 'yes' | choose from: false, true");
}

TEST_CASE("all the mistakes of a map are reported together, in its order") {
  CHECK(mistakes_of("packages:\n  lib: {rot: lib}\n  app: {depends: [libb]}\n  lib: {}\nrules:\n  - {match: 'a[', run: "
                    "[tset]}\nunwoned: all\n") ==
        "3:9 unknown key 'rot' | did you mean 'root'?\n"
        "4:19 unknown package 'libb' | did you mean 'lib'?\n"
        "5:3 duplicate key 'lib' on line 5, first given on line 3 | remove one, or join the two\n"
        "7:13 the glob 'a[' has a '[' that is not closed | close it, or write '\\[' for the character\n"
        "7:25 unknown task 'tset' | did you mean 'test'?\n"
        "8:1 unknown key 'unwoned' | did you mean 'unowned'?");
}

TEST_CASE("a map needs its version") {
  CHECK_THROWS_WITH(load_map({"m", ""}), doctest::Contains("the map is empty"));
  CHECK_THROWS_WITH(load_map({"m", "packages: {a: }"}), doctest::Contains("m:1:1: error: the map has no 'version'"));
  CHECK_THROWS_WITH(load_map({"m", "version: 2\nnew: 1"}),
                    doctest::Contains("m:1:10: error: this ciplan reads maps of version 1, not '2'"));
}

TEST_CASE("each mistake has its place and its message") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"packages:", "2:1 the map has no packages"},
      {"packages: {all: {root: a}}", "2:12 'all' is a reserved word"},
      {"packages: {'a b': {root: a}}", "2:12 'a b' cannot be the name of a package"},
      {"packages: {a: lib}", "2:15 'a' must be a mapping, but is 'lib'"},
      {"packages:\n  a:\n    root:\n", "4:5 'root' must be text, but is empty"},
      {"packages: {a: {root: ../a}}", "2:22 '../a' is not a path inside the repository"},
      {"packages: {a: {root: libs/*}}", "2:22 'libs/*' must be a literal path, not a glob"},
      {"packages: {a: {root: 'libs\\a'}}", "2:22 the path 'libs\\a' holds a backslash"},
      {"packages: {a: {root: a, lines: x}}", "2:32 unknown line 'x'"},
      {"packages: {a: {depends: {a: dev}}}", "2:29 'a' cannot be 'dev'"},
      {"packages: {a: {extra_paths: '!x'}}", "2:29 a list of only '!' globs matches nothing"},
      {"packages: {a: {tasks: {lint: false}}}", "2:24 unknown task 'lint'"},
      {"packages: {a: {vars: {Root: x}}}", "2:23 the variable 'Root' collides with the job's own field 'root'"},
      {"packages: {a: {release: {tag: v1}}}", "2:31 a release needs a 'tag' that holds {version} once"},
      {"packages: {a: {root: a, release: {tag: 'v{version}', notes: '{rot}/n'}}}", "2:61 unknown placeholder '{rot}'"},
      {"lines: {a: {series: '1'}}\n" + one_package, "2:9 the line 'a' has no 'status'"},
      {"lines: {a: {status: current, series: 1.x}}\n" + one_package, "2:38 '1.x' is not a series"},
      {"lines: {a: {status: current}, b: {status: current}}\npackages: {p: {lines: [a, b]}}",
       "3:27 'p' has two current lines, 'a' and 'b'"},
      {two_lines + "packages: {p: {root: {old: a}, lines: new}}", "3:32 'lines' goes with a single root"},
      {two_lines + "packages: {p: {lines: new, tasks: {test: {where: {k: '${kit}'}}}}}",
       "3:54 the line 'new' has no variable 'kit'"},
      {two_lines + "packages: {p: {lines: old, tasks: {test: {where: {k: '${kti}'}}}}}",
       "3:54 unknown line variable 'kti'"},
      {two_lines + "packages: {p: {lines: old, tasks: {test: {needs: 'p:build@new'}}}}",
       "3:50 'p' is not on the line 'new'"},
      {one_package + "tasks: {test: {inputs: [sorce]}}", "3:25 unknown class 'sorce'"},
      {one_package + "tasks: {test: {inputs: }}", "3:16 'inputs' is empty, so no change would select the task"},
      {one_package + "tasks: {test: {needs: 'dep:build'}}", "3:23 unknown package 'dep'"},
      {one_package + "tasks: {build: false, test: {needs: build}}", "3:37 unknown task 'build'"},
      {one_package + "tasks: {test: {cost: long}}", "3:22 'cost' cannot be 'long'"},
      {one_package + "tasks: {test: {cost: 1e3}}", "3:22 'cost' cannot be '1e3'"},
      {one_package + "tasks: {test: {cost: 0x10}}", "3:22 'cost' cannot be '0x10'"},
      {one_package + "tasks: {test: {cost: 1.2.3}}", "3:22 'cost' cannot be '1.2.3'"},
      {one_package + "tasks: {test: {cost: -1}}", "3:22 'cost' cannot be '-1'"},
      {one_package + "tasks: {test: {cost: ''}}", "3:22 'cost' cannot be ''"},
      {one_package + "tasks: {test: {unless: build}, build: {unless: test}}",
       "3:48 'unless' forms a cycle: lib:build, lib:test"},
      {one_package + "rules: [{match: a}]", "3:9 a rule has exactly one effect"},
      {one_package + "rules: [{match: a, as: tests, run: all}]", "3:9 a rule has exactly one effect"},
      {one_package + "rules: [{run: all}]", "3:9 this rule has no globs"},
      {one_package + "rules: [{match: a, run: }]", "3:20 'run' is empty"},
      {one_package + "rules: [{match: a, run: lib}]", "3:25 'lib' is a package, not a task"},
      {one_package + "rules: [{match: a, as: docs}]", "3:24 no task has the class 'docs' as an input"},
      {one_package + "rules: [{outside: a, as: tests}]",
       "3:22 'as' needs an owner, but 'outside' matches paths that have none"},
      {one_package + "rules: [{match: a, run: all, where: {os: x}}]",
       "3:30 'where' goes with a list of selectors in 'run'"},
      {one_package +
           "rules: [{match: a, run: [test], where: {os: mac}}]\nmatrices: {build: , test: {axes: {os: linux}}}",
       "3:9 this rule's 'where' leaves its tasks no row"},
      {one_package + "unowned: nothing", "3:10 unknown task 'nothing'"},
      {one_package + "symlinks: false", "3:11 'symlinks' cannot be 'false'"},
      {one_package + "overrides: [{label: x}]", "3:13 this override does nothing"},
      {one_package + "receipts: {max_age_days: 0}",
       "3:26 'max_age_days' must be a whole number from 1 to 999999, but is '0'"},
      {one_package + "matrices: {build: }", "2:12 the task 'lib:test' fits no row of any matrix"},
      {one_package + "matrices: {m: {}}", "3:12 the matrix 'm' has no tasks"},
      {one_package + "matrices: {m: {tasks: all, shards: 2}}",
       "3:28 'shards' goes with 'per: row' or 'per: workspace'"},
      {one_package + "matrices: {m: {tasks: all, axes: {os: []}}}", "3:35 the axis 'os' has no values"},
      {one_package + "matrices: {m: {tasks: all, axes: {TASK: a}}}",
       "3:35 the column 'TASK' collides with the job's own field 'task'"},
      {one_package + "matrices: {m: {tasks: all, axes: {os: a}, rows: [{OS: b}]}}",
       "3:51 the column 'OS' collides with the axis 'os'"},
      {two_lines + one_package + "matrices: {m: {tasks: all, per: line, axes: {kit: a}}}",
       "4:46 the column 'kit' collides with the variable 'kit' of the line old"},
      {one_package + "matrices: {m: {tasks: all, rows: {file: r.yml}}}", "3:41 the rows file 'r.yml' does not exist"},
      {one_package + "matrices: {m: {tasks: all, rows: []}}", "3:34 expected a list of rows here"},
  };
  for (const auto& [text, expected] : cases) {
    const std::string mistakes = mistakes_of(text);
    CHECK(mistakes.substr(0, mistakes.find(" | ")) == expected);
    CHECK_MESSAGE(mistakes.find('\n') == std::string::npos, mistakes);
  }
}

TEST_CASE("a mistake in a rows file is shown in that file") {
  const std::string text = one_package + "matrices: {m: {tasks: all, rows: {file: r.yml, key: linux.pul}}}";
  CHECK(mistakes_of(text, "linux: {pull: [{a: 1}]}") == "3:53 the rows file has no key 'pul' | did you mean 'pull'?");
  CHECK_THROWS_WITH(map_of(text, "linux:\n  pul: [x]"),
                    doctest::Contains("rows.yml:2:9: error: this must be a mapping, but is 'x'"));
  CHECK_THROWS_WITH(map_of(text, "a: 'x\n"), doctest::Contains("rows.yml:1:4: error: this quote is not closed"));
}

TEST_CASE("a task must share its job with what it needs from the same matrix") {
  const std::string packages =
      two_lines +
      "packages: {a: {lines: [old, new]}, mid: {depends: a, lines: [old, new], tasks: {build: false}},\n"
      "  b: {lines: [old, new], depends: mid}}\ntasks: {test: false, build: {needs: ";
  const auto fault = [&](const std::string& needs, const std::string& matrix) {
    const std::string mistakes = mistakes_of(concat(packages, needs, "}}\nmatrices: {build: ", matrix, '}'));
    return mistakes.substr(0, mistakes.find(','));
  };
  CHECK(fault("deps:build", "{}") == "5:37 'b:build@old' needs 'a:build@old'");
  CHECK(fault("deps:build", "{per: row}").empty());
  CHECK(fault("deps:build", "{per: line}").empty());
  CHECK(fault("deps:build@*", "{per: line}") == "5:37 'b:build@new' needs 'a:build@old'");
  CHECK(mistakes_of(one_package + "tasks: {test: {needs: build}, build: {where: {os: a}}}\nmatrices: {m: {tasks: all, "
                                  "per: row, axes: {os: [a, b]}}}")
            .starts_with("3:23 'lib:test' needs 'lib:build', but the matrix 'm' would run them in separate jobs"));
}

TEST_CASE("a map past a limit is refused") {
  const std::string ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
  const std::string axes = replace_all("axes: {a: T, b: T, c: T, d: T", "T", ten);
  CHECK(mistakes_of(concat(one_package, "matrices: {m: {tasks: all, ", axes, ", e: ", ten, "}}}"))
            .starts_with("3:12 the matrices pass the limit of 10000 rows"));
  std::string packages = "packages:\n";
  for (int at = 0; at < 300; ++at) packages += concat("  p", at, ":\n");
  CHECK(mistakes_of(concat("matrices: {m: {tasks: all, ", axes, "}}}\n", packages))
            .starts_with("2:12 a full plan would pass the limit"));
  CHECK(mistakes_of(replace_all(packages, ":\n  ", ": {x: 1}\n  ").replace(0, 16, "packages:"))
            .ends_with("stopped after 100 mistakes | "));
}

TEST_CASE("a task that nothing can select gets a warning") {
  CHECK(map_of(one_package + "tasks: {lint: }").warnings.at(0).message ==
        "the task 'lint' has no inputs, so only a full plan runs it");
  CHECK(map_of(one_package + "tasks: {lint: {inputs: []}}").warnings.empty());
  CHECK(map_of(one_package + "tasks: {lint: }\nrules: [{match: a, run: lint}]").warnings.empty());
}

}  // namespace ciplan::testing
