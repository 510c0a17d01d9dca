#include <algorithm>

#include "git/fixtures.h"
#include "git/worktree/work_tree.h"

namespace ciplan::git {
namespace {

// The files of the work tree, on which git must agree.
std::string files_as_git_lists(const TempRepo& repo) {
  const std::string listed = repo.git({"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  std::vector<std::string> theirs;
  for (const std::string_view path : split(listed, '\0')) {
    if (!path.empty()) theirs.emplace_back(path);
  }
  std::ranges::sort(theirs);
  std::string ours = join(paths_of(list_work_tree(repo.open())), ", ");
  CHECK(ours == join(theirs, ", "));
  return ours;
}

TEST_CASE("a file that a nearer ignore file takes back is seen") {
  const TempRepo repo;
  repo.write(".git/info/exclude", ".gitignore\n*.log\n");
  repo.write(".gitignore", "lib/\n!kept.log\n");
  repo.write("a/.gitignore", "!lib/\n");
  repo.write("lib/.gitignore", "!f\n");
  for (const char* file : {"a/lib/new.js", "a/lib/x.log", "b/lib/f", "kept.log", "lib/f"}) repo.write(file, "");
  CHECK(files_as_git_lists(repo) == "a/lib/new.js, kept.log");
}

TEST_CASE("an ignore file is read as git reads it") {
  const TempRepo repo;
  repo.write(".gitignore", "\xEF\xBB\xBF.gitignore\r\n#a\n\\#b\n\\!c\nd  \ne\\ \n{f,g}\n[[:digit:]]\nH\nlink/\n!\n/\n");
  for (const char* file : {"#a", "#b", "!c", "d", "e", "e ", "f", "{f,g}", "1", "h", "z/a"}) repo.write(file, "");
  repo.symlink("link", "z");
  repo.write("rules", "a\n");
  repo.symlink("z/.gitignore", "../rules");
  CHECK(files_as_git_lists(repo) == "#a, e, f, h, link, rules, z/a");
  repo.git({"config", "core.ignoreCase", "true"});
  CHECK(files_as_git_lists(repo) == "#a, e, f, link, rules, z/a");
}

TEST_CASE("a wildcard of an ignore file takes one byte, as in git") {
  const TempRepo repo;
  repo.write(".gitignore", ".gitignore\n?.a\n??.b\n[é].c\né.d\n");
  for (const char* file : {"é.a", "é.b", "é.c", "é.d", "e.a"}) repo.write(file, "");
  CHECK(files_as_git_lists(repo) == "é.a, é.c");
}

TEST_CASE("a class of characters counts only inside a set, as in git") {
  const TempRepo repo;
  repo.write(".gitignore", ".gitignore\n[:digit:].a\n[][:digit:]].b\n\\[[:digit:]].c\n[x][:digit:].d\n");
  for (const char* file : {"0-9.a", "1.a", "d.a", "1.b", "].b", "d.b", "[1].c", "[d].c", "x0-9.d", "xd.d"})
    repo.write(file, "");
  CHECK(files_as_git_lists(repo) == "0-9.a, 1.a, [1].c, d.b, x0-9.d");
}

TEST_CASE("an ignore file outside a sparse checkout still counts") {
  const TempRepo repo;
  repo.write("out/.gitignore", "*.o\n");
  repo.commit();
  repo.git({"sparse-checkout", "set", "in"});
  repo.write("out/f.o", "");
  repo.write("out/f.c", "");
  CHECK(files_as_git_lists(repo) == "out/.gitignore, out/f.c");
}

TEST_CASE("property: random ignore files hide what they hide from git") {
  const TempRepo repo;
  const std::vector<std::string> directories = {"", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/"};
  for (const std::string& directory : directories) {
    for (const char* name : {"f", "g.o"}) repo.write(directory + name, "");
  }
  repo.git({"add", "a/b/f"});
  for (uint32_t seed = 0; seed < 150; ++seed) {
    Dice dice(seed);
    for (const std::string file : {".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"}) {
      std::string text;
      for (size_t count = dice.below(4); count > 0; --count) {
        text += dice.below(2) == 0 ? "!" : "";
        text += dice.below(5) == 0 ? "/" : "";
        text += dice.path({"a", "b", "f", "g.o", "*", "**", "*.o", "[!a]"}, 1 + dice.below(3));
        text += dice.below(4) == 0 ? "/\n" : "\n";
      }
      repo.write(file, text);
    }
    CAPTURE(seed);
    CHECK(files_as_git_lists(repo).find("a/b/f") != std::string::npos);
  }
}

}  // namespace
}  // namespace ciplan::git
