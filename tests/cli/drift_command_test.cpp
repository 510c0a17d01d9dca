#include <doctest/doctest.h>

#include <filesystem>
#include <random>

#include "app/drift.h"
#include "cli/lines_repo.h"
#include "helpers/maps.h"

namespace ciplan::testing {
namespace {

using namespace std::string_literals;

Outcome drift_of_last_commit(const TempRepo& repo, Names flags = {}) {
  flags.insert(flags.begin(), {"drift", "--base", "HEAD~"});
  return repo.ciplan(flags);
}

std::string binary_noise(uint32_t seed, size_t size) {
  std::mt19937 random(seed);
  std::string bytes(1, '\0');
  while (bytes.size() < size) bytes += static_cast<char>(random());
  return bytes;
}

TEST_CASE("with several merge bases, drift compares with the newest and says so") {
  const TempRepo repo = repo_with_lines();
  const auto commit_at = [&](const std::string& date) {
    repo.git({"add", "--all"});
    repo.git({"commit", "--quiet", "--message=change"}, {.env = {{"GIT_COMMITTER_DATE", date}}});
    return repo.id("HEAD").hex();
  };
  repo.git({"branch", "topic"});
  repo.write("old/older.c", "1\n");
  const std::string older = commit_at("2031-01-01T00:00:00Z");
  repo.git({"switch", "--quiet", "topic"});
  repo.write("old/newer.c", "1\n");
  const std::string newer = commit_at("2031-01-02T00:00:00Z");
  repo.git({"merge", "--quiet", "--no-edit", older});
  repo.git({"switch", "--quiet", "main"});
  repo.git({"merge", "--quiet", "--no-edit", newer});
  repo.git({"switch", "--quiet", "topic"});
  repo.write("new/lib.c", "2\n");
  repo.commit();

  const Outcome outcome = repo.ciplan({"drift", "--base", "main", "--json"});
  CHECK(outcome.err ==
        "ciplan: warning: there are 2 merge bases, and only the newest is compared\n  hint: choose another with "
        "--since\n");
  CHECK(parse_json("drift", outcome.out)["base"].text == newer);
  // The branch's own change is found from either base.
  CHECK(listed_fields(outcome, "findings", {"kind", "path"}) == "diverged new/lib.c; added old/older.c");
  CHECK(listed_fields(repo.ciplan({"drift", "--since", older, "--json"}), "findings", {"kind", "path"}) ==
        "diverged new/lib.c; added old/newer.c");
}

TEST_CASE("drift fails only for a shared file, or under --strict") {
  const TempRepo repo = repo_with_lines("    shared: LICENSE\n");
  repo.write("old/LICENSE", "1");
  repo.write("new/LICENSE", "1");
  repo.commit();
  CHECK(drift_of_last_commit(repo, {"--strict"}).out == "No drift.\n");
  CHECK(drift_of_last_commit(repo, {"--strict"}).exit == 0);

  repo.write("new/lib.c", "2\n");
  repo.commit();
  const Outcome warned = drift_of_last_commit(repo);
  CHECK(warned.exit == 0);
  CHECK(warned.out == "warning: new/lib.c changed on l13 but not on l12, where it was the same\n\n1 warning.\n");
  CHECK(drift_of_last_commit(repo, {"--strict"}).exit == 1);
  CHECK(drift_of_last_commit(repo, {"--json"}).out ==
        concat(R"({
  "version": 1,
  "base": ")",
               repo.id("HEAD~").hex(), R"(",
  "head": ")",
               repo.id("HEAD").hex(), R"(",
  "findings": [
    {"severity": "warning", "kind": "diverged", "package": "lib", "file": "lib.c", "path": "new/lib.c", "lines": ["l13"], )",
               R"("others": ["l12"], "text": "new/lib.c changed on l13 but not on l12, where it was the same"}
  ],
  "warnings": []
}
)"));

  repo.remove("old/LICENSE");
  repo.commit();
  repo.commit();
  const Outcome failed = drift_of_last_commit(repo, {"--patch"});
  CHECK(failed.exit == 1);
  CHECK(failed.out.empty());
  CHECK(failed.err == "The patch is empty.\nerror: new/LICENSE is shared, but is missing on l12\n");

  const Outcome unknown = repo.ciplan({"drift", "--base", ""});
  CHECK(unknown.exit == 1);
  CHECK(unknown.err.starts_with("ciplan: warning: only 'shared' is checked, since the change cannot be known"));
  CHECK(repo.ciplan({"drift", "--base", "", "--strict"}).exit == 3);
  CHECK(repo.ciplan({"drift", "--base", "", "--patch"}).exit == 3);
  CHECK(repo.ciplan({"drift"}).exit == 2);
  CHECK(drift_of_last_commit(repo, {"--json", "--patch"}).exit == 2);
}

TEST_CASE("git applies the patch for every kind of file") {
  const TempRepo repo = repo_with_lines();
  const Names odd_names = {"with space", "tab\there",   "line\nfeed", "quote\"back\\slash",
                           "-dash",      "caf\xC3\xA9", "bad\xFF",    "a b/c d "};
  for (const std::string root : {"old/", "new/"}) {
    for (const std::string& name : odd_names) repo.write(root + name, "1\n");
    for (const char* name :
         {"gone", "to empty", "run me", "run too", "to-link", "to-directory", "to-file/a", "to-binary"})
      repo.write(root + name, "1\n");
    for (const char* name : {"link", "link-to-file", "link-to-directory"}) repo.symlink(root + name, "lib.c");
    for (const char* name : {"image", "image-gone", "image-run"}) repo.write(root + name, binary_noise(1, 300));
    repo.write(root + "empty gone", "");
    repo.write(root + "from-empty", "");
    repo.write(root + "crlf", "1\r\n2\r\n");
    repo.write(root + "to-crlf", "1\n2\n");
    repo.write(root + "unended", "1\n2");
  }
  repo.commit();

  for (const std::string& name : odd_names) repo.write("new/" + name, "2\n");
  for (const char* name : {"gone", "empty gone", "image-gone", "to-directory", "link-to-directory"})
    repo.remove("new/"s + name);
  for (const char* name :
       {"run too", "to-directory/a", "to-file", "link-to-file", "link-to-directory/a", "from-empty", "deep/er/file"})
    repo.write("new/"s + name, "2\n");
  for (const char* name : {"run me", "run too", "image-run"})
    std::filesystem::permissions(repo.path("new/"s + name), std::filesystem::perms::owner_all);
  for (const char* name : {"link", "to-link", "new-link"}) repo.symlink("new/"s + name, "crlf");
  for (const char* name : {"image", "to-binary"}) repo.write("new/"s + name, binary_noise(2, 1000));
  for (uint32_t size = 1; size < 60; ++size) repo.write(concat("new/blob", size), binary_noise(size, size));
  repo.write("new/to empty", "");
  repo.write("new/empty new", "");
  repo.write("new/crlf", "1\r\n3\r\n");
  repo.write("new/to-crlf", "1\r\n2\r\n");
  repo.write("new/unended", "0\n1\n2");
  repo.write("new/lib.c", "@@ -1 +1 @@\n-- \ndiff --git a/x b/x\n1");
  repo.commit();

  const Outcome patch = drift_of_last_commit(repo, {"--patch"});
  CHECK(patch.err.empty());
  Names apply = {"apply", "--whitespace=nowarn"};
  SUBCASE("directly") {}
  SUBCASE("with --3way") { apply.emplace_back("--3way"); }
  repo.git(apply, {.input = patch.out});
  repo.commit();
  CHECK(repo.id("HEAD:old").hex() == repo.id("HEAD:new").hex());
  CHECK(repo.ciplan({"drift", "--base", "HEAD~2", "--patch"}).out.empty());
}

TEST_CASE("the patch merges into a file that differs, and names what it leaves out") {
  const TempRepo repo = repo_with_lines();
  repo.write("old/lib.c", "version 12\na\nb\n");
  repo.write("new/lib.c", "version 13\na\nb\n");
  repo.write("old/version", "12\n");
  repo.write("new/version", "13\n");
  repo.commit();
  repo.write("new/lib.c", "version 13\na\nfixed\n");
  repo.write("new/version", "13.1\n");
  repo.commit();

  const Outcome patch = drift_of_last_commit(repo, {"--patch"});
  CHECK(patch.exit == 0);
  CHECK(patch.err ==
        "ciplan: warning: left out old/version: it differs, and the change does not merge cleanly (from l13)\n");
  repo.git({"apply", "--check"}, {.input = patch.out});
  repo.git({"apply", "--3way"}, {.input = patch.out});
  CHECK(repo.read("old/lib.c") == "version 12\na\nfixed\n");
  CHECK(repo.git({"status", "--porcelain"}) == "M  old/lib.c");
}

TEST_CASE("findings need no file's content, and a patch does") {
  const TempRepo repo = repo_with_lines();
  repo.write("new/lib.c", "2\n");
  repo.commit();
  const TempRepo blobless = repo.clone({"--filter=blob:none", "--sparse"});
  CHECK(listed_fields(drift_of_last_commit(blobless, {"--json"}), "findings", {"kind", "path"}) ==
        "diverged new/lib.c");
  const Outcome patch = drift_of_last_commit(blobless, {"--patch"});
  CHECK(patch.exit == 3);
  CHECK(patch.out.empty());
}

TEST_CASE("drift is found in uncommitted work") {
  const TempRepo repo = repo_with_lines();
  const Map map =
      map_of("lines: {a: {status: maintenance}, b: {status: current}}\npackages: {lib: {root: {a: old, b: new}}}");
  const auto texts = [&](const std::vector<DriftFinding>& findings) {
    std::string text;
    for (const DriftFinding& finding : findings) text += drift_text(map, finding) + '\n';
    return text;
  };
  repo.write("old/lib.c", "22\n");
  repo.write("new/untracked", "1");
  repo.write("old/both", "1");
  repo.write("new/both", "1");
  const std::string expected =
      "old/lib.c changed on a but not on b, where it was the same\nnew/untracked added on b but not on a\n";
  const auto head = [&] { return repo.open().commit(repo.id("HEAD")); };
  CHECK(texts(app::find_drift(repo.open(), map, repo.tree(), head(), app::HeadFiles::on_disk)) == expected);
  CHECK(app::find_drift(repo.open(), map, std::nullopt, head(), app::HeadFiles::on_disk).empty());
  repo.commit();
  CHECK(texts(app::find_drift(repo.open(), map, repo.tree("HEAD~"), head())) == expected);
}

TEST_CASE("drift says when it has nothing to compare") {
  const TempRepo repo;
  repo.write("ciplan.yml", "{version: 1, packages: {a: {root: a}}}");
  repo.commit();
  const Outcome outcome = repo.ciplan({"drift", "--since", "HEAD"});
  CHECK(outcome.exit == 0);
  CHECK(outcome.err == "ciplan: warning: there is nothing to compare: no package has two roots in use\n");
}

}  // namespace
}  // namespace ciplan::testing
