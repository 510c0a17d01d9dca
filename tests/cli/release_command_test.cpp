#include <doctest/doctest.h>

#include "cli/lines_repo.h"

namespace ciplan::testing {
namespace {

std::string refusal_of(const Outcome& outcome) { return concat(outcome.exit, ' ', outcome.out, outcome.err); }

TEST_CASE("release reads the map and the rows of the tagged commit") {
  const TempRepo repo =
      repo_with_lines("matrices: {jobs: {tasks: [build, test], per: row, rows: {file: rows.yml, key: rows}}}\n");
  repo.write("rows.yml", "rows: [{os: then}]");
  repo.write("old/news/12.0.0.md", "Fixes.");
  repo.write("NEWS.md", "Features.");
  repo.symlink("new/news/13.0.0.md", "../../NEWS.md");
  const std::string tagged = repo.commit();
  repo.git({"tag", "v12.0.0"});
  repo.git({"tag", "--message=annotated", "v13.0.0"});
  repo.write("rows.yml", "rows: [{os: now}]");
  repo.write("ciplan.yml", "broken");
  repo.commit();
  repo.git({"branch", "v13.0.0"});

  CHECK(releases_in(repo.ciplan({"release", "refs/tags/v12.0.0"})) == "lib l12 old false");
  const Outcome outcome = repo.ciplan({"release", "v13.0.0"});
  CHECK(outcome.err.empty());
  CHECK(releases_in(outcome) == "lib l13 new true");
  CHECK(listed_fields(outcome, "tasks", {"id"}) == "lib:build@l13; lib:test@l13");
  const Value plan = parse_json("plan", outcome.out);
  CHECK(plan["head"].text == tagged);
  CHECK(plan["matrices"]["jobs"]["include"].items.at(0)["os"].text == "then");
}

TEST_CASE("a tag that is older than the map takes --config") {
  const TempRepo repo;
  repo.write("a/x", "");
  repo.commit();
  repo.git({"tag", "v1.0.0"});
  repo.write("ciplan.yml", "{version: 1, packages: {a: {root: a, release: {tag: 'v{version}'}}}}");
  repo.commit();
  const Outcome without = repo.ciplan({"release", "v1.0.0"});
  CHECK(without.exit == 2);
  CHECK(without.err.find("--config ciplan.yml") != std::string::npos);
  CHECK(releases_in(repo.ciplan({"release", "v1.0.0", "--config", "ciplan.yml"})) == "a - a true");
}

TEST_CASE("release lists every missing root and notes file") {
  const TempRepo repo = repo_with_lines("  meta: {root: meta, release: {tag: 'v{version}', notes: '{root}/NEWS'}}\n");
  repo.write("new/news/13.0.0.md", "\xEF\xBB\xBF \r\n\t\n");
  const std::string commit = " in the commit " + repo.commit().substr(0, 12);
  const std::string root = concat("ciplan: error: the root of meta is missing: there is no directory meta", commit,
                                  "\n  hint: tag a commit that has it, or correct 'root' in the map\n");
  const std::string hint = "\n  hint: write that file, commit it, and tag that commit\n";
  CHECK(refusal_of(repo.ciplan({"release", "v13.0.0", "--head", "HEAD"})) ==
        concat("1 ciplan: error: the notes for lib 13.0.0 are empty", commit, ": new/news/13.0.0.md", hint, root,
               "ciplan: error: the notes for meta 13.0.0 are missing", commit, ": meta/NEWS", hint));
  CHECK(refusal_of(repo.ciplan({"release", "v13.0.0.post1", "--head", "HEAD"})) == "1 " + root);
}

TEST_CASE("release refuses what is not a release tag") {
  const TempRepo repo = repo_with_lines();
  repo.git({"branch", "v13.0.0"});
  repo.git({"tag", "v13.0.1", "HEAD^{tree}"});
  repo.git({"tag", "v14.0.0"});
  CHECK(refusal_of(repo.ciplan({"release", "v13.0.0"})) ==
        "2 ciplan: error: there is no tag 'v13.0.0' in this repository\n"
        "  hint: to try it before tagging, add --head REV; if it exists elsewhere: git fetch --tags\n");
  CHECK(refusal_of(repo.ciplan({"release", "v13.0.1"})) ==
        "2 ciplan: error: the tag 'v13.0.1' does not lead to a commit\n  hint: tag a commit\n");
  for (const char* tag : {"v14.0.0", "v14.0.0~0", "v13.0", "nightly", ""}) {
    const Outcome outcome = repo.ciplan({"release", tag});
    CHECK(outcome.exit == 2);
    CHECK(outcome.err.ends_with("  hint: tags that would work: v12.Y.Z, v13.Y.Z\n"));
  }
  CHECK(refusal_of(repo.ciplan({"release"})).starts_with("2 ciplan: error: release needs a tag"));
  CHECK(refusal_of(repo.ciplan({"release", "v13.0.0", "--pending"}))
            .starts_with("2 ciplan: error: TAG and --pending cannot"));
  CHECK(refusal_of(repo.ciplan({"release", "--pending", "--skip", "test"}))
            .starts_with("2 ciplan: error: --pending and --skip cannot"));
}

TEST_CASE("--head warns if the tag is on another commit") {
  const TempRepo repo = repo_with_lines();
  repo.git({"tag", "v13.0.0.post1"});
  CHECK(repo.ciplan({"release", "v13.0.0.post1", "--head", "HEAD"}).err.empty());
  repo.commit();
  const Outcome outcome = repo.ciplan({"release", "v13.0.0.post1", "--head", "HEAD"});
  CHECK(outcome.exit == 0);
  CHECK(outcome.err.starts_with("ciplan: warning: the tag 'v13.0.0.post1' already exists, at " +
                                repo.id("HEAD~").hex().substr(0, 12)));
}

TEST_CASE("release says what a clone cannot know") {
  const TempRepo repo = repo_with_lines();
  repo.write("new/news/13.0.0.md", "Features.");
  repo.commit();
  const auto warning_in = [&](const std::vector<std::string>& flags, const std::string& tag = "v13.0.0") {
    const std::string err = repo.clone(flags).ciplan({"release", tag, "--head", "HEAD"}).err;
    return err.substr(0, err.find('\n'));
  };
  const std::string doubt = "ciplan: warning: 'latest' is judged from the tags that are here, and this clone ";
  CHECK(warning_in({}).empty());
  CHECK(warning_in({"--depth=1"}) == doubt + "is shallow");
  CHECK(warning_in({"--no-tags"}) == doubt + "was made with --no-tags");
  CHECK(warning_in({"--single-branch"}) == doubt + "fetches only some branches");
  CHECK(warning_in({"--depth=1"}, "v12.0.0.post1").empty());
  CHECK(warning_in({"--filter=blob:none", "--sparse"}).ends_with("has not been fetched into this partial clone"));
}

TEST_CASE("the life of a line needs only edits to the map") {
  const TempRepo repo;
  const auto set_lines = [&](const std::string& lines, const std::string& roots) {
    repo.write(
        "ciplan.yml",
        concat("version: 1\nlines: {g1: {status: maintenance, series: '1'}, g2: {status: current, series: '2'}, ",
               lines, "}\npackages:\n  lib: {root: {", roots, "}, release: {tag: 'v{version}'}}\n",
               "  gui: {root: {g1: gui1, g2: gui2}, release: {tag: 'gui-v{version}'}}\n"));
    repo.commit();
  };
  const auto release = [&](const std::string& tag) {
    return releases_in(repo.ciplan({"release", tag, "--head", "HEAD"}));
  };
  const auto drift_after = [&](const std::vector<std::string>& files) {
    for (const std::string& file : files) repo.write(file, "2\n");
    repo.commit();
    return listed_fields(repo.ciplan({"drift", "--base", "HEAD~", "--json"}), "findings", {"text"});
  };
  for (const std::string root : {"lib12", "lib13", "lib14", "gui1", "gui2"}) {
    repo.write(root + "/x", "1\n");
    repo.write(root + "/y", "1\n");
  }

  set_lines("l12: {status: maintenance, series: '12'}, l13: {status: current, series: '13'}", "l12: lib12, l13: lib13");
  for (const char* tag : {"v12.0.0", "v13.0.0", "gui-v1.0.0", "gui-v2.0.0"}) repo.git({"tag", tag});
  CHECK(release("v13.0.1") == "lib l13 lib13 true");
  CHECK(release("v14.0.0").starts_with("ciplan: error: the tag 'v14.0.0' fits the series of no line of lib"));

  const std::string newer = "l13: {status: maintenance, series: '13'}, l14: {status: current, series: '14'}";
  const std::string roots = "l12: lib12, l13: lib13, l14: lib14";
  set_lines("l12: {status: maintenance, series: '12'}, " + newer, roots);
  CHECK(release("v13.0.1") == "lib l13 lib13 false");
  CHECK(release("v14.0.0") == "lib l14 lib14 true");
  CHECK(release("gui-v2.0.1") == "gui g2 gui2 true");
  CHECK(drift_after({"lib12/x", "gui1/x"}) ==
        "lib12/x changed on l12 but not on l13 and l14, where it was the same; "
        "gui1/x changed on g1 but not on g2, where it was the same");
  CHECK(pending_in(repo) == "lib l12 v12.0.0 1 12.0.1; lib l14 - 1 14.0.0; gui g1 gui-v1.0.0 1 1.0.1");

  set_lines("l12: {status: retired, series: '12'}, " + newer, roots);
  CHECK(release("v12.0.1").starts_with("ciplan: error: the tag 'v12.0.1' belongs to lib@l12, which is retired"));
  CHECK(releases_in(repo.ciplan({"release", "v12.0.0"})) == "lib l12 lib12 false");
  CHECK(drift_after({"lib14/y"}) == "lib14/y changed on l14 but not on l13, where it was the same");
  CHECK(pending_in(repo) == "lib l14 - 2 14.0.0; gui g1 gui-v1.0.0 1 1.0.1");
}

}  // namespace
}  // namespace ciplan::testing
