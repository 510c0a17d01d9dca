#include "advice/check/lint.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "map/load/load.h"
#include "support/text.h"

namespace ciplan {
namespace {

// The map's text starts on line 2. In `paths`, a final @ marks a symlink and a final % a submodule.
Findings lint_text(std::string_view yaml, std::string_view paths) {
  ChangedPaths files;
  for (const std::string_view path : split(paths, ' ')) {
    const bool link = path.ends_with('@');
    const bool submodule = path.ends_with('%');
    files.push_back({std::string(path.substr(0, path.find_first_of("@%"))), !link && !submodule, link, submodule});
  }
  std::ranges::sort(files, {}, &ChangedPath::path);
  return lint_map(load_map({"map", concat("version: 1\n", yaml)}), files);
}

std::string lint_lines(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems) text += concat(problem.place.line, ": ", problem.message, '\n');
  return text;
}

// The rules start on line 4.
std::string rule_warnings(std::string_view rules, std::string_view paths) {
  return lint_lines(
      lint_text(concat("packages: {a: {root: a}, b: {root: b}}\nrules:\n", rules), concat("a/x b/x ", paths)).warnings);
}

TEST_CASE("a root that does not exist is an error") {
  const Findings findings = lint_text(
      "lines: {old: {status: retired}, v1: {status: maintenance}, v2: {status: current}}\npackages:\n"
      "  typo: {root: libs/cor, lines: [v1, v2]}\n  prefix: {root: li}\n  file: {root: x.c}\n"
      "  lined: {root: {old: gone, v1: libs/core, v2: next}}\n  top: {root: .}\n  inner: {root: sub/inner}\n  "
      "rootless: {}",
      "libs/core/a libs/core.txt libs/util/a sub% x.c");
  CHECK(lint_lines(findings.errors) ==
        "4: the root 'libs/cor' of 'typo' does not exist\n5: the root 'li' of 'prefix' does not exist\n"
        "6: the root 'x.c' of 'file' is a file, not a directory\n7: the root 'next' of 'lined' does not exist\n");
  CHECK(findings.errors.at(0).hint == "did you mean 'core'?");
}

TEST_CASE("a sound map has no warnings, whether or not the built-in rule matches") {
  CHECK(lint_lines(lint_text("packages: {a: {root: a}}", "a/x").warnings) == "");
  CHECK(rule_warnings("- {inside: [t/, '!t/keep'], as: tests}\n- {outside: '*.md', run: none}",
                      "b/t/x b/t/keep R.md") == "");
  CHECK(rule_warnings("- {match: [sub/docs/, sub], run: none}", "sub%") == "");
}

TEST_CASE("globs and rules that match nothing") {
  CHECK(rule_warnings("- {inside: [x, docs], run: none}", "a/docs/i") == "4: 'docs' in 'inside' matches no file\n");
  CHECK(rule_warnings("- {match: [a/, '!a/y'], run: none}", "a/z") == "4: '!a/y' in 'match' matches no file\n");
  CHECK(rule_warnings("- {match: [c/, d/], run: none}", "a/z") == "4: this rule matches no file\n");
  CHECK(rule_warnings("- {inside: z, packages: b, run: none}", "a/z") == "4: 'z' in 'inside' matches no file\n");
  CHECK(rule_warnings("- {outside: a/, run: none}", "a/z") ==
        "4: 'a/' in 'outside' matches only files that this rule is not for\n");
  CHECK(lint_lines(lint_text("symlinks: [l/]\npackages:\n  a: {root: a, extra_paths: [p/, q/]}", "a/x p/x").warnings) ==
        "4: 'q/' in 'extra_paths' matches no file\n0: 'l/' in 'symlinks' matches no file\n");
}

TEST_CASE("globs and rules that earlier rules shadow") {
  const std::string first = "- {match: '**/*.md', run: none, skip_symlinks: true}\n";
  CHECK(rule_warnings(first + "- {inside: [x, R.md], run: all}", "a/R.md") ==
        "5: 'R.md' in 'inside' is shadowed: earlier rules take every file that it matches, as at map:4\n");
  CHECK(rule_warnings(first + "- {inside: [y, R.md], run: all}", "a/R.md") ==
        "5: this rule is shadowed: earlier rules take every file that it matches, as at map:4\n");
  CHECK(rule_warnings(first + "- {inside: R.md, run: all}", "a/R.md b/R.md@") == "");
}

TEST_CASE("unowned files are grouped by the outermost folder that holds no root") {
  const Findings findings = lint_text("packages: {a: {root: libs/a}}\nunowned: none",
                                      "Makefile libs/a/x libs/new/src/x libs/notes tools/a tools/b/c tools/d tools/e");
  CHECK(lint_lines(findings.warnings) ==
        "0: 4 unowned files in 'tools/': a, b/c, d and 1 more\n0: 1 unowned file at the top: Makefile\n"
        "0: 1 unowned file in 'libs/': notes\n0: 1 unowned file in 'libs/new/': src/x\n");
  CHECK(findings.warnings.back().hint.starts_with("a change to an unowned file selects nothing;"));

  std::string many = "a/x";
  for (int folder = 0; folder < 23; ++folder) many += concat(" f", folder, "/x");
  const std::vector<Problem> capped = lint_text("packages: {a: {root: a}}", many).warnings;
  CHECK(capped.size() == 21);
  CHECK(capped.back().message == "3 unowned files in 3 more folders");
}

TEST_CASE("the names of unowned files are not cut") {
  const std::string stem(70, 'x');
  const Findings findings = lint_text("packages: {a: {root: a}}", concat("a/f ", stem, ".c ", stem, ".h"));
  CHECK(lint_lines(findings.warnings) == concat("0: 2 unowned files at the top: ", stem, ".c, ", stem, ".h\n"));
}

TEST_CASE("a cycle is a warning unless a test edge closes it") {
  const auto closed_by = [](std::string_view kind) {
    return lint_lines(
        lint_text(concat("packages:\n  a: {root: ., extra_paths: x, depends: b}\n  b: {depends: {a: ", kind, "}}"), "x")
            .warnings);
  };
  CHECK(closed_by("runtime") == "3: 2 packages form a cycle, so a change to one selects them all: a, b\n");
  CHECK(closed_by("test") == "");
}

TEST_CASE("a matrix that can pass 256 jobs is a warning, even if a full plan would not") {
  const auto with_rows = [](size_t count) {
    std::vector<std::string> values;
    while (values.size() < count) values.push_back(concat('v', values.size()));
    return lint_lines(lint_text(concat("packages: {a: {root: a}}\ntasks: {smoke: {inputs: source, unless: test}}\n"
                                       "matrices:\n  main: {tasks: [build, test]}\n  wide: {tasks: smoke, axes: {n: [",
                                       join(values, ", "), "]}}"),
                                "a/x")
                          .warnings);
  };
  CHECK(with_rows(256) == "");
  CHECK(with_rows(257) == "6: at its largest, the matrix 'wide' has 257 jobs, and GitHub runs at most 256\n");
}

}  // namespace
}  // namespace ciplan
