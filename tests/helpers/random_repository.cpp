#include "helpers/random_repository.h"

#include "git/history/diff.h"
#include "git/links/symlinks.h"
#include "support/text.h"

namespace ciplan::testing {

std::string RandomRepository::package(size_t number) {
  const std::string root = concat('p', number);
  std::string text = concat("  ", root, ": {");
  text += pick({"root: " + root, "root: " + root, "lines: [a, b, c], root: " + root,
                concat("root: {a: ", root, ", b: lib, c: old}"), "root: p0/src", "root: .",
                "extra_paths: [lib/, '**/*.md']"});
  if (one_in(4) && text.find("extra_paths") == std::string::npos) text += ", extra_paths: [ci/a, 'p1/*/b']";
  text += ", depends: {";
  for (size_t other = 0; other < 4; ++other) {
    if (one_in(3)) text += concat('p', other, ": ", pick({"build", "runtime", "test"}), ", ");
  }
  return text + "}, tasks: " +
         pick({"{}", "{}", "{build: false}", "{build: {with: 'build@*'}}", "{build: {with: 'p0:build'}}",
               "{test: {where: {os: linux}}}", "{lite: {inputs: 'p1:tests'}}", "{test: {paths: 'lib/*'}}",
               "{test: {receipts: last}}", "{lite: {receipts: never}}",
               "{lite: {inputs: ['dependents:source', 'direct_deps:tests']}}"}) +
         "}\n";
}

std::string RandomRepository::map_text(bool with_unless) {
  std::string text =
      "lines: {a: {status: current}, b: {status: maintenance, where: {os: linux}}, c: {status: retired}}\n";
  text += concat("tasks:\n  build: {needs: ", pick({"[]", "build_deps:build"}),
                 "}\n  test: {needs: ", pick({"[]", "build", "[build, deps:build]"}),
                 "}\n  lite: {inputs: [docs, tests, deps:source]",
                 with_unless ? pick({", unless: build", ", unless: test"}) : "", "}\n");
  text += concat("repo_tasks:\n  site: {paths: ", pick({"'**/*.md'", "[ci/, '!ci/src/']", "p1/src/a"}),
                 with_unless ? pick({"", ", if_changed: [p0/]", ", if_unchanged: [p2/]"}) : "", "}\n",
                 pick({"", "  lint: {always: true}\n"}));
  text += "packages:\n  fixed: {root: fixed}\n";
  for (size_t number = 0; number < 4; ++number) text += package(number);
  text += concat("unowned: ", pick({"all", "none", "none", "[test]"}),
                 "\nsymlinks: ", pick({"follow", "follow", "[p0/, p1/]"}), "\nrules:\n  - {inside: b, as: docs}\n");
  for (size_t count = 2 + below(5); count > 0; --count) {
    text += pick({"  - {inside: tests/, as: tests}\n", "  - {inside: '**/*.md', skip_symlinks: true, as: docs}\n",
                  "  - {match: '**/*.md', skip_symlinks: true, run: none}\n",
                  "  - {inside: ['**', '!src/'], packages: p1, as: [docs, tests]}\n",
                  "  - {match: ci/a, run: build, where: {os: windows}}\n",
                  "  - {match: '{ci,p2}/', run: test, where: {py: '1'}}\n", "  - {outside: ci/, run: 'p3:*'}\n",
                  "  - {match: ci/src/, run: all}\n"});
  }
  return text +
         "matrices:\n  build: {per: row, shards: 2, axes: {os: [linux, windows]}}\n"
         "  test: {per: line, axes: {os: [linux, windows], py: [1, 2]}}\n  lite:\n";
}

std::string RandomRepository::path() {
  std::string top = pick({"p0", "p1", "p2", "p3", "lib", "old", "ci"});
  if (one_in(15)) return top;
  if (one_in(10)) return top + pick({"/src", "/tests"});
  return top + pick({"/", "/", "/src/", "/tests/"}) + pick({"a", "b", "c.md"});
}

void RandomRepository::edit(MemoryFiles& files, size_t count) {
  for (; count > 0; --count) {
    const std::string at = path();
    const std::string content = std::to_string(below(3));
    const size_t kind = below(12);
    if (kind < 2) {
      files.erase(at);
    } else if (kind < 5) {
      put_file(files, at, link_to(replace_all(std::string(split(at, '/').size() - 1, 'x'), "x", "../") + path()));
    } else if (kind < 7) {
      put_file(files, at, {content, kind == 5 ? FileMode::submodule : FileMode::executable});
    } else {
      put_file(files, at, {content});
    }
  }
}

ChangedPaths change_between(const git::Repository& repository, const Map& map, const ObjectId& base_tree,
                            const ObjectId& head_tree) {
  ChangedPaths changed = git::diff_trees(repository, base_tree, head_tree);
  git::Symlinks::find(repository, head_tree, map.symlinks ? &*map.symlinks : nullptr).add_changed(changed);
  return changed;
}

}  // namespace ciplan::testing
