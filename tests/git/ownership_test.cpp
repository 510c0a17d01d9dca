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

TEST_CASE("only root takes on the files of the user who called sudo") {
  CHECK(counts_as_own("7", {.user = "7"}));
  CHECK(counts_as_own("7", {.sudo_user = "7", .user = "0"}));
  CHECK(counts_as_own("0", {.sudo_user = "7", .user = "0"}));
  CHECK_FALSE(counts_as_own("7", {.user = "0"}));
  CHECK_FALSE(counts_as_own("7", {.sudo_user = "8", .user = "0"}));
  CHECK_FALSE(counts_as_own("7", {.sudo_user = "7", .user = "8"}));
}

TEST_CASE("another user's repository is read only when it is trusted") {
  const TempRepo home;
  home.git({"init", "--quiet", "my repo"});
  home.git({"config", "safe.directory", "*"}, {"my repo"});
  const std::string top = home.path("my repo");
  const auto open = [&](Trust trust) {
    trust.user = concat(geteuid() + 1);
    testing::use_git_home(home.path());
    std::string failure = failure_of([&] { return Repository::discover(top, trust); });
    testing::use_git_home(testing::sealed_home());
    return failure;
  };
  const std::string refusal = concat("3: the repository at '", top, "' belongs to another user (uid ", geteuid(),
                                     ") | ", "if you trust it: git config --global --add safe.directory '", top, "'");
  CHECK(open({}) == refusal);
  CHECK(open({{top}}) == "no failure");

  home.write("etc/gitconfig", "[safe]\ndirectory = *\n");
  CHECK(open({}) == "no failure");
  home.write(".config/git/config", "[safe]\ndirectory =\n");
  CHECK(open({}) == refusal);
  home.write(".gitconfig", "[include]\npath = more\n");
  home.write("more", "[safe]\ndirectory = ~/my repo\n");
  CHECK(open({}) == "no failure");

  const ScopedVariables no_global({{"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}});
  CHECK(open({}) == refusal);
  home.git({"config", "extensions.worktreeConfig", "true"}, {"my repo"});
  home.git({"config", "--worktree", "safe.directory", "*"}, {"my repo"});
  CHECK(open({}) == refusal);
  Variables variables;
  SUBCASE("in another file") { variables = {{"GIT_CONFIG_GLOBAL", home.path("more")}}; }
  SUBCASE("by git -c") { variables = {{"GIT_CONFIG_PARAMETERS", "'safe.directory'='*'"}}; }
  const ScopedVariables scope(variables);
  CHECK(open({}) == "no failure");
}

}  // namespace
}  // namespace ciplan::git
