#include "git/fixtures.h"

namespace ciplan::git {
namespace {

TEST_CASE("revisions mean what they mean to git") {
  const TempRepo repo;
  CHECK_FALSE(repo.open().resolve("HEAD"));
  repo.commit("first");
  repo.git({"tag", "--annotate", "--message=v1", "v1"});
  repo.git({"tag", "--annotate", "--message=nested", "lib/v1", "v1"});
  repo.git({"checkout", "--quiet", "-b", "topic"});
  const std::string topic = repo.commit("on topic");
  repo.git({"checkout", "--quiet", "main"});
  repo.commit("on main");
  repo.git({"merge", "--quiet", "--no-edit", "topic"});
  repo.git({"update-ref", "refs/remotes/origin/main", "HEAD^"});
  repo.git({"symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main"});
  repo.git({"pack-refs", "--all"});
  repo.git({"tag", "tree", "HEAD^{tree}"});
  repo.git({"fetch", "--quiet", ".", "topic"});
  const Repository repository = repo.open();

  for (const std::string& revision : std::vector<std::string>{"HEAD",
                                                              "@",
                                                              "main",
                                                              "heads/main",
                                                              "refs/heads/topic",
                                                              "origin/main",
                                                              "origin",
                                                              "v1",
                                                              "lib/v1",
                                                              "v1^{}",
                                                              "v1^{commit}",
                                                              "HEAD^",
                                                              "HEAD^2",
                                                              "HEAD^0",
                                                              "HEAD~0",
                                                              "HEAD~2",
                                                              "HEAD^2~",
                                                              "@^^",
                                                              "FETCH_HEAD",
                                                              "main@{1}",
                                                              "HEAD^{/on topic}",
                                                              topic,
                                                              topic.substr(0, 7),
                                                              "v1-1-g" + topic.substr(0, 7),
                                                              repo.id("v1").hex()}) {
    CAPTURE(revision);
    CHECK(repository.resolve(revision) == repo.id(revision + "^{commit}"));
  }
  for (const std::string& revision : std::vector<std::string>{"",
                                                              "absent",
                                                              "heads",
                                                              "main/x",
                                                              "tree",
                                                              "HEAD^3",
                                                              "HEAD~9",
                                                              "HEAD~99999999999999999999999",
                                                              "HEAD^x",
                                                              "^",
                                                              "HEAD^{tree}",
                                                              "HEAD:",
                                                              "main..topic",
                                                              "../config",
                                                              "a b",
                                                              "--all",
                                                              std::string("main\0x", 6),
                                                              std::string(300, 'x'),
                                                              std::string(40, '0'),
                                                              std::string(40, 'a'),
                                                              repo.tree().hex()}) {
    CAPTURE(revision);
    CHECK_FALSE(repository.resolve(revision));
  }
  CHECK(join(repository.references("refs/tags/"), " ") == "lib/v1 tree v1");
  CHECK(repository.references("refs/none/").empty());
}

TEST_CASE("a revision with two meanings is refused") {
  const TempRepo repo;
  repo.commit();
  repo.git({"tag", "main"});
  CHECK(repo.open().resolve("main") == repo.id("HEAD"));
  repo.commit();
  CHECK(failure_of([&] { return repo.open().resolve("main"); }) ==
        "2: the name 'main' is ambiguous | write 'refs/tags/main' or 'refs/heads/main'");

  for (const char last : {'0', '1'}) repo.write(".git/objects/ab/cd" + std::string(36, last), "");
  CHECK(failure_of([&] { return repo.open().resolve("abcd"); }) ==
        "2: the short id 'abcd' is ambiguous | give more of its digits");
}

TEST_CASE("a damaged reference is an error, not an unknown name") {
  const TempRepo repo;
  repo.write(".git/refs/heads/main", std::string(40, 'a') + '\n');
  CHECK(failure_of([&] { return repo.open().resolve("HEAD"); }) ==
        damage("object " + std::string(40, 'a') + " is missing, or its pack is corrupt"));
  repo.write(".git/refs/heads/main", "rubbish\n");
  CHECK(failure_of([&] {
          return repo.open().resolve("main");
        }).starts_with("3: cannot read the reference 'refs/heads/main': corrupted loose reference"));
}

}  // namespace
}  // namespace ciplan::git
