#include "git/ownership.h"

#include <unistd.h>

#include "git/fixtures.h"

namespace ciplan::git {
namespace {

TEST_CASE("safe.directory follows git's rules") {
  const TempDir top;
  top.write("work/repo/f", "");
  top.symlink("alias", "work");
  const auto allows = [&](const std::vector<std::string>& values) {
    return is_safe_directory(top.path("work/repo"), values);
  };
  for (const char* value : {"work/repo", "work/repo/", "alias/repo", "work/*", "*", "alias/*"}) {
    CHECK(allows({top.path(value)}));
  }
  for (const char* value : {"work", "work/rep", "wor/*", "work/re*", "work/repo/*"}) {
    CHECK_FALSE(allows({top.path(value)}));
  }
  CHECK(allows({"*", "/other"}));
  CHECK(allows({"", "*"}));
  CHECK_FALSE(allows({"*", ""}));
  CHECK_FALSE(allows({"work/repo"}));
}

// Only root can give a directory away.
TEST_CASE("another user's repository is read only when it is trusted" * doctest::skip(geteuid() != 0)) {
  const TempRepo home;
  home.git({"init", "--quiet", "my repo"});
  home.git({"config", "safe.directory", "*"}, {"my repo"});
  const std::string top = home.path("my repo");
  const auto open = [&](const Trust& trust) {
    testing::use_git_home(home.path());
    std::string failure = failure_of([&] { return Repository::discover(top, trust); });
    testing::use_git_home(testing::sealed_home());
    return failure;
  };
  const std::string refusal = concat("3: the repository at '", top, "' belongs to another user (uid 1234) | ",
                                     "if you trust it: git config --global --add safe.directory '", top, "'");
  REQUIRE(chown((top + "/.git").c_str(), 1234, 1234) == 0);
  CHECK(open({}) == refusal);
  CHECK(open({{top}}) == "no failure");
  CHECK(open({{}, 1234}) == "no failure");
  CHECK(open({{}, 1235}) == refusal);

  home.write("etc/gitconfig", "[safe]\ndirectory = *\n");
  CHECK(open({}) == "no failure");
  home.write(".config/git/config", "[safe]\ndirectory =\n");
  CHECK(open({}) == refusal);
  home.write(".gitconfig", "[include]\npath = more\n");
  home.write("more", "[safe]\ndirectory = ~/my repo\n");
  CHECK(open({}) == "no failure");
}

}  // namespace
}  // namespace ciplan::git
