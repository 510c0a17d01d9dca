#include "git/history/first_parents.h"

#include <doctest/doctest.h>

#include "helpers/temp_repo.h"

namespace ciplan::testing {
namespace {

std::string first_parent_subjects(const TempRepo& repo, const std::string& excluded) {
  const git::FirstParents found = git::first_parents(
      repo.open(), excluded.empty() ? std::nullopt : std::optional(repo.id(excluded)), repo.id("HEAD"));
  std::string out = (found.before ? found.before->subject : "root") + (found.cut_off ? " cut:" : ":");
  for (const git::Commit& commit : found.commits) out += ' ' + commit.subject;
  return out;
}

}  // namespace

TEST_CASE("first parents are those of git rev-list") {
  const TempRepo repo;
  repo.commit("a");
  repo.commit("b");
  repo.git({"checkout", "-b", "side"});
  repo.commit("s");
  repo.git({"checkout", "main"});
  repo.commit("c");
  repo.git({"merge", "--no-ff", "-m", "m", "side"});
  CHECK(first_parent_subjects(repo, "") == "root: a b c m");
  CHECK(first_parent_subjects(repo, "HEAD~3") == "a: b c m");
  CHECK(first_parent_subjects(repo, "side") == "b: c m");
  CHECK(first_parent_subjects(repo, "HEAD") == "m:");

  const TempRepo shallow = repo.clone({"--depth=2"});
  CHECK(first_parent_subjects(shallow, "") == "c cut: m");
  CHECK(first_parent_subjects(shallow, "HEAD~") == "c: m");
}

}  // namespace ciplan::testing
