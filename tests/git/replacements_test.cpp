#include "git/fixtures.h"
#include "git/history/diff.h"
#include "git/history/first_parents.h"
#include "git/history/merge_base.h"

namespace ciplan::git {
namespace {

// main adds `base`. topic adds `a` to it, and other adds `b` and then `c`.
TempRepo repo_with_two_branches() {
  TempRepo repo;
  const auto add = [&](const std::string& file) {
    repo.write(file, file);
    repo.commit(file);
  };
  add("base");
  repo.git({"checkout", "-qb", "other"});
  add("b");
  add("c");
  repo.git({"checkout", "-qb", "topic", "main"});
  add("a");
  return repo;
}

// What topic changes since it parted from `target`, on which git must agree.
std::string change_of_topic(const TempRepo& repo, const std::string& target, const Variables& variables = {}) {
  const ScopedVariables scope(variables);
  const Repository repository = repo.open();
  const Commit head = repository.commit(repository.resolve("topic").value());
  const ObjectId base = find_merge_bases(repository, repository.resolve(target).value(), head.id).commits.at(0);
  std::string ours = describe(diff_trees(repository, repository.commit(base).tree, head.tree));
  CHECK(ours == replace_all(repo.git({"diff", "--name-only", target + "...topic"}, {.env = variables}), "\n", ", "));
  return ours;
}

TEST_CASE("replace refs are followed where git follows them") {
  const TempRepo repo = repo_with_two_branches();
  repo.git({"replace", "topic", "other"});
  CHECK(change_of_topic(repo, "main") == "b, c");
  repo.git({"pack-refs", "--all"});
  CHECK(change_of_topic(repo, "topic^") == "c");
  CHECK(change_of_topic(repo, "main", {{"GIT_NO_REPLACE_OBJECTS", "1"}}) == "a");
  CHECK(change_of_topic(repo, "main", {{"GIT_REPLACE_REF_BASE", "refs/elsewhere/"}}) == "a");
  repo.git({"config", "core.useReplaceRefs", "false"});
  CHECK(change_of_topic(repo, "main") == "a");
}

TEST_CASE("a tree can be replaced, and parents grafted") {
  const TempRepo repo = repo_with_two_branches();
  SUBCASE("a tree") {
    repo.git({"replace", "topic^{tree}", "other^{tree}"});
    CHECK(change_of_topic(repo, "main") == "b, c");
  }
  SUBCASE("info/grafts") {
    repo.write(".git/info/grafts", concat("# note\n", repo.id("topic").hex(), ' ', repo.id("other").hex(), '\n'));
    CHECK(change_of_topic(repo, "other") == "a, b, c");
  }
}

TEST_CASE("replace refs that loop are named") {
  const TempRepo repo = repo_with_two_branches();
  const ObjectId topic = repo.id("topic");
  repo.git({"replace", "--graft", "main", "topic"});
  CHECK(failure_of([&] { return first_parents(repo.open(), {}, topic); }) ==
        "3: replace refs or grafts make " + topic.hex() + " its own ancestor | see git replace --list");
  repo.write(".git/refs/replace/" + topic.hex(), topic.hex() + '\n');
  CHECK(failure_of([&] { return repo.open().commit(topic); }).starts_with("3: the replace refs of " + topic.hex()));
}

}  // namespace
}  // namespace ciplan::git
