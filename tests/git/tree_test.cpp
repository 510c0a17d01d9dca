#include "git/objects/tree.h"

#include "git/fixtures.h"
#include "git/objects/budget.h"

namespace ciplan::git {
namespace {

std::string walked_paths(const MemoryHistory& history, const ObjectId& tree) {
  std::vector<std::string> paths;
  walk_files(history.repository(), tree, [&](const TrackedFile& file) { paths.emplace_back(file.path); });
  return join(paths, " ");
}

TEST_CASE("find_entry takes paths literally") {
  MemoryHistory history;
  const ObjectId tree = history.tree({{"a/run", {"x", FileMode::executable}}, {"link", link_to("a")}});
  const auto find = [&](std::string_view path) { return find_entry(history.repository(), tree, path); };
  CHECK(find("") == TreeEntry{FileMode::directory, tree});
  CHECK(find("a") == TreeEntry{FileMode::directory, history.tree({{"run", {"x", FileMode::executable}}})});
  CHECK(find("a/run") == TreeEntry{FileMode::executable, history.blob("x")});
  CHECK(find("link") == TreeEntry{FileMode::symlink, history.blob("a")});
  for (const char* absent : {"b", "a/ru", "a/run/x", "link/run", "a//run", "A"}) CHECK_FALSE(find(absent));
}

TEST_CASE("walk_files lists all but directories, sorted by path") {
  MemoryHistory history;
  const ObjectId tree =
      history.tree({{"a.c", {}}, {"a/b/c", {}}, {"a/d", link_to("b")}, {"a0", {"", FileMode::submodule}}, {"z/c", {}}});
  CHECK(walked_paths(history, tree) == "a.c a/b/c a/d a0 z/c");
  CHECK(walked_paths(history, history.tree({})).empty());
}

TEST_CASE("a malformed tree is damage, wherever it is cut") {
  MemoryHistory history;
  const std::string entry = MemoryHistory::raw_entry(FileMode::file, "name", history.blob(""));
  std::vector<std::string> malformed = {"x" + entry, "9" + entry, entry.substr(6),
                                        MemoryHistory::raw_entry(FileMode::file, "", history.blob(""))};
  for (size_t size = 1; size < entry.size(); ++size) malformed.push_back(entry + entry.substr(0, size));
  for (const std::string& bytes : malformed) {
    const ObjectId tree = history.raw_object("tree", bytes);
    CHECK(failure_of([&] { return walked_paths(history, tree); }) == damage("tree " + tree.hex() + " is malformed"));
  }
  const ObjectId blob = history.blob(entry);
  CHECK(failure_of([&] { return walked_paths(history, blob); }) ==
        damage("object " + blob.hex() + " is a blob, not a tree"));
}

TEST_CASE("directories may nest to the limit and no further") {
  MemoryHistory history;
  const ObjectId deepest = nest_tree(history, history.tree({{"f", {}}}), max_tree_depth, {"d"});
  CHECK(walked_paths(history, deepest).size() == (2 * max_tree_depth) + 1);
  CHECK(failure_of([&] { return walked_paths(history, nest_tree(history, deepest, 1, {"d"})); }) ==
        over_limit("2048 levels of directories"));
}

TEST_CASE("a tree that repeats itself exponentially is refused after few reads") {
  MemoryHistory history;
  const ObjectId bomb = nest_tree(history, history.tree({}), 60, {std::string(250, 'a'), std::string(250, 'b')});
  CHECK(failure_of([&] { return walked_paths(history, bomb); }) == over_limit("1024 MiB of paths in one commit"));
  CHECK(history.reads() <= 120);
}

TEST_CASE("a budget of paths counts their number too") {
  PathBudget budget(2, 100, "paths");
  budget.spend(1);
  budget.spend(1);
  CHECK(failure_of([&] { budget.spend(1); }) == over_limit("2 paths"));
}

}  // namespace
}  // namespace ciplan::git
