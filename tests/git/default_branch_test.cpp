#include "git/history/default_branch.h"

#include <doctest/doctest.h>

#include "helpers/temp_repo.h"

namespace ciplan::testing {
namespace {

std::string default_branch_of(const TempRepo& repo) {
  const std::optional<git::Branch> branch = git::find_default_branch(repo.open(), repo.id("HEAD"));
  return branch ? branch->name : "none";
}

}  // namespace

TEST_CASE("the default branch is the best that the clone knows") {
  const TempRepo repo;
  CHECK(git::current_branch(repo.open()) == "main");
  repo.commit();
  repo.git({"branch", "-m", "stable"});
  CHECK(default_branch_of(repo) == "none");
  repo.git({"branch", "master"});
  CHECK(default_branch_of(repo) == "master");
  repo.git({"config", "init.defaultBranch", "stable"});
  CHECK(default_branch_of(repo) == "stable");
  repo.git({"update-ref", "refs/remotes/company/main", "HEAD"});
  CHECK(default_branch_of(repo) == "company/main");
  repo.git({"update-ref", "refs/remotes/origin/master", "HEAD"});
  repo.git({"symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/next"});
  CHECK(default_branch_of(repo) == "origin/master");
  repo.git({"update-ref", "refs/remotes/origin/next", "HEAD"});
  CHECK(default_branch_of(repo) == "origin/next");
  repo.git({"checkout", "--detach"});
  CHECK_FALSE(git::current_branch(repo.open()).has_value());
}

TEST_CASE("in a fork the default branch is the one that the head parted from last") {
  const TempRepo repo;
  const std::string older = repo.commit("older");
  const std::string newer = repo.commit("newer");
  repo.commit("work");
  const auto with = [&](const std::string& origin, const std::string& upstream) {
    repo.git({"update-ref", "refs/remotes/origin/main", origin});
    repo.git({"update-ref", "refs/remotes/upstream/main", upstream});
    return default_branch_of(repo);
  };
  CHECK(with(older, newer) == "upstream/main");
  CHECK(with(newer, older) == "origin/main");
  CHECK(with(newer, newer) == "origin/main");
}

}  // namespace ciplan::testing
