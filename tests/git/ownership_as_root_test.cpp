#include <unistd.h>

#include "git/fixtures.h"

namespace ciplan::git {
namespace {

TEST_CASE("the work tree and its git directory must each be the user's") {
  if (geteuid() != 0) {
    MESSAGE("SKIPPED: only root can give a directory away");
    return;
  }
  const TempRepo repo;
  std::string given_away;
  SUBCASE("the work tree") { given_away = repo.path(); }
  SUBCASE("the git directory") { given_away = repo.path(".git"); }
  REQUIRE(chown(given_away.c_str(), 1234, 1234) == 0);
  CHECK(failure_of([&] { return repo.open(); }).find("belongs to another user (uid 1234)") != std::string::npos);
  CHECK(testing::open_sealed(repo.path(), {.sudo_user = "1234"}).work_tree() == repo.path());
}

}  // namespace
}  // namespace ciplan::git
