#include "git/history/diff.h"

#include "git/fixtures.h"
#include "git/objects/handles.h"

namespace ciplan::git {
namespace {

std::string diff_of_files(const MemoryFiles& base, const MemoryFiles& head) {
  MemoryHistory history;
  return describe(diff_trees(history.repository(), history.tree(base), history.tree(head)));
}

ChangedPaths diff_by_libgit2(const Repository& repository, const ObjectId& base, const ObjectId& head) {
  git_repository* handle = repository.handles().repository.get();
  const auto lookup = [&](const ObjectId& id) {
    const git_oid oid = to_oid(id);
    Owned<git_tree, git_tree_free> tree;
    check(git_tree_lookup(Out(tree), handle, &oid), "read a tree");
    return tree;
  };
  Owned<git_diff, git_diff_free> diff;
  check(git_diff_tree_to_tree(Out(diff), handle, lookup(base).get(), lookup(head).get(), nullptr), "diff");
  std::map<std::string, ChangedPath> by_path;
  for (size_t index = 0; index < git_diff_num_deltas(diff.get()); ++index) {
    const git_diff_delta& delta = *git_diff_get_delta(diff.get(), index);
    ChangedPath& one = by_path.try_emplace(delta.new_file.path, ChangedPath{delta.new_file.path, false}).first->second;
    for (const uint16_t mode : {delta.old_file.mode, delta.new_file.mode}) {
      if (mode == GIT_FILEMODE_BLOB || mode == GIT_FILEMODE_BLOB_EXECUTABLE) one.is_file = true;
      if (mode == GIT_FILEMODE_LINK) one.is_symlink = true;
      if (mode == GIT_FILEMODE_COMMIT) one.is_submodule = true;
    }
  }
  ChangedPaths changed;
  for (const auto& [path, one] : by_path) changed.push_back(one);
  return changed;
}

TEST_CASE("diff_trees reports each kind of change") {
  CHECK(diff_of_files({{"a", {"1"}}}, {{"a", {"1"}}}).empty());
  CHECK(diff_of_files({{"a/x", {"1"}}}, {{"b/x", {"1"}}}) == "a/x, b/x");
  CHECK(diff_of_files({{"a", {"1"}}}, {{"a", {"1", FileMode::executable}}}) == "a");
  CHECK(diff_of_files({{"a", {"1"}}}, {{"a", link_to("1")}}) == "a:fl");
  CHECK(diff_of_files({{"a", {"1", FileMode::submodule}}}, {{"a", {"2", FileMode::submodule}}}) == "a:m");
  CHECK(diff_of_files({{"a", {}}, {"a.c", {}}}, {{"a.c", {}}, {"a/x", {}}}) == "a, a/x");
  CHECK(diff_of_files({{"a/x", {}}}, {{"a", {"1", FileMode::submodule}}}) == "a:m, a/x");
}

TEST_CASE("a root commit is compared with the empty tree") {
  MemoryHistory history;
  CHECK(describe(diff_trees(history.repository(), {}, history.tree({{"a/b", {}}, {"c", link_to("a")}}))) == "a/b, c:l");
}

TEST_CASE("diff_trees reads only the trees that differ") {
  MemoryHistory history;
  MemoryFiles files;
  for (int index = 0; index < 100; ++index) files[concat("p", index, "/src/f")] = {concat(index)};
  const ObjectId base = history.tree(files);
  files["p7/src/f"] = {"edited"};
  CHECK(describe(diff_trees(history.repository(), base, history.tree(files))) == "p7/src/f");
  CHECK(history.reads() == 6);
}

TEST_CASE("diff_trees misses nothing in a tree that is out of order, and ignores old modes") {
  MemoryHistory history;
  const auto entry = [&](std::string_view name, std::string_view text, uint32_t mode) {
    return MemoryHistory::raw_entry(static_cast<FileMode>(mode), name, history.blob(text));
  };
  const ObjectId base = history.tree({{"a", {"1"}}, {"b", {"1"}}});
  const auto diff = [&](const std::string& head) {
    return describe(diff_trees(history.repository(), base, history.raw_object("tree", head)));
  };
  CHECK(diff(entry("b", "2", 0100644) + entry("a", "2", 0100644)) == "a, b");
  CHECK(diff(entry("a", "1", 0100664) + entry("b", "1", 0100775)) == "b");
}

TEST_CASE("a diff of exponential size is refused") {
  MemoryHistory history;
  const ObjectId bomb =
      nest_tree(history, history.tree({{"f", {}}}), 60, {std::string(250, 'a'), std::string(250, 'b')});
  CHECK(failure_of([&] { return diff_trees(history.repository(), {}, bomb); }) ==
        over_limit("256 MiB of changed paths"));
}

TEST_CASE("sort_and_unite joins the kinds of a path") {
  ChangedPaths changed = {{"b"}, {"a", false, true, false, "b"}, {"b", false, false, true}, {"a"}};
  sort_and_unite(changed);
  CHECK(describe(changed) == "a:fl, b:fm");
}

TEST_CASE("odd file names come through as bytes") {
  const TempRepo repo;
  repo.commit();
  for (const char* name : {"-dash", "a b", "new\nline", "q\"\\", "\xc3\xa9/\xff\xfe"}) repo.write(name, "x");
  repo.commit();
  CHECK(describe(diff_trees(repo.open(), repo.tree("HEAD^"), repo.tree())) ==
        "-dash, a b, new\nline, q\"\\, \xc3\xa9/\xff\xfe");
}

TEST_CASE("property: diff_trees agrees with libgit2's diff") {
  // These names sort differently as files and as directories.
  const std::vector<std::string> names = {"a", "a.b", "a-", "a0", "A", "\xff"};
  const std::vector modes = {FileMode::file, FileMode::executable, FileMode::symlink, FileMode::submodule};
  MemoryHistory history;
  for (uint32_t seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    MemoryFiles files;
    const auto edit = [&](size_t count) {
      for (; count > 0; --count) {
        const std::string path = dice.path(names, 3);
        testing::put_file(files, path, {concat(dice.below(2)), modes[dice.below(modes.size())]});
        if (dice.below(5) == 0) files.erase(path);
      }
      return history.tree(files);
    };
    const ObjectId base = edit(dice.below(30));
    const ObjectId head = edit(dice.below(8));
    CAPTURE(seed);
    REQUIRE(describe(diff_trees(history.repository(), base, head)) ==
            describe(diff_by_libgit2(history.repository(), base, head)));
  }
}

}  // namespace
}  // namespace ciplan::git
