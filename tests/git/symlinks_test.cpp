#include "git/links/symlinks.h"

#include <algorithm>

#include "git/fixtures.h"
#include "git/history/diff.h"

namespace ciplan::git {
namespace {

GlobList globs_of(const std::vector<std::string>& patterns) {
  GlobList list;
  for (const std::string& pattern : patterns) list.add(pattern);
  return list;
}

ChangedPaths diff_with_links(const Repository& repository, const ObjectId& base, const ObjectId& head,
                             const GlobList* where = nullptr) {
  ChangedPaths changed = diff_trees(repository, base, head);
  Symlinks::find(repository, head, where).add_changed(changed);
  return changed;
}

// The change when `path` gets new content.
std::string after_editing(const std::string& path, MemoryFiles files, const GlobList* where = nullptr) {
  MemoryHistory history;
  const ObjectId base = history.tree(files);
  files[path].content += "edited";
  return describe(diff_with_links(history.repository(), base, history.tree(files), where));
}

std::map<std::string, std::string> targets_in(const Repository& repository, const ObjectId& tree,
                                              const GlobList* where) {
  std::map<std::string, std::string> targets;
  walk_files_and_targets(repository, tree, where,
                         [&](const TrackedFile& file) { targets.emplace(file.path, file.leads_to); });
  return targets;
}

TEST_CASE("a link changes with what it leads to") {
  CHECK(after_editing("b/f", {{"a/l", link_to("../b/./f")}, {"b/f", {}}}) == "a/l<b/f:l, b/f");
  CHECK(after_editing("b/g", {{"a/l", link_to("../b/f")}, {"b/f", {}}}) == "b/g");
  CHECK(after_editing("bb/f", {{"l", link_to("b")}, {"b/f", {}}}) == "bb/f");
  CHECK(after_editing("b/c/f", {{"l", link_to("b/")}}) == "b/c/f, l<b/c/f:l");
  CHECK(after_editing("f", {{"l", link_to("m")}, {"m", link_to("f")}}) == "f, l<f:l, m<f:l");
  CHECK(after_editing("m", {{"l", link_to("m")}, {"m", link_to("f")}}) == "l<m:l, m:l");
  CHECK(after_editing("f", {{"l", link_to("d")}, {"d/e/m", link_to("../../f")}}) == "d/e/m<f:l, f, l<f:l");
  CHECK(after_editing("f", {{"d/top", link_to("..")}}) == "d/top<f:l, f");
  CHECK(after_editing("m", {{"l", link_to("m/inside")}, {"m", {"", FileMode::submodule}}}) == "l<m:l, m:m");
}

TEST_CASE("a link through a linked directory follows the real parent, and only its own file") {
  const MemoryFiles files = {{"d", link_to("x/y")}, {"l", link_to("d/../f")}, {"x/f", {}}, {"x/y/g", {}}};
  CHECK(after_editing("x/f", files) == "l<x/f:l, x/f");
  CHECK(after_editing("f", files) == "f");
  CHECK(after_editing("x/y/g", files) == "d<x/y/g:l, x/y/g");
}

TEST_CASE("links that loop or leave the repository lead nowhere") {
  CHECK(after_editing("f", {{"a", link_to("b")}, {"b", link_to("a")}, {"c", link_to("c/c")}}) == "f");
  CHECK(after_editing("f", {{"a", link_to("../f")}, {"b", link_to("/f")}, {"c", link_to("")}}) == "f");
  CHECK(after_editing("a/f", {{"a/l", link_to("../b")}, {"b/l", link_to("../a")}}) == "a/f, a/l<a/f:l, b/l<a/f:l");
}

TEST_CASE("a chain is followed for 40 links, as Linux does") {
  MemoryHistory history;
  MemoryFiles files = {{"0", {"text"}}};
  for (int link = 1; link <= 41; ++link) files[concat(link)] = link_to(concat(link - 1));
  CHECK(read_file_at(history.repository(), history.tree(files), "40"));
  CHECK_FALSE(read_file_at(history.repository(), history.tree(files), "41"));
}

TEST_CASE("links that take too many steps in all are refused") {
  MemoryHistory history;
  MemoryFiles files;
  for (int link = 0; link < 100; ++link) files[concat(link)] = link_to(concat('.', std::string(4000, '/'), '0'));
  CHECK(failure_of([&] { return Symlinks::find(history.repository(), history.tree(files), nullptr); }) ==
        over_limit("10000000 steps in the targets of its symlinks"));
}

TEST_CASE("a link changes when its target is deleted") {
  MemoryHistory history;
  const ObjectId base = history.tree({{"d/f", {}}, {"l", link_to("d/f")}, {"m", link_to("d")}});
  const ObjectId head = history.tree({{"l", link_to("d/f")}, {"m", link_to("d")}});
  CHECK(describe(diff_with_links(history.repository(), base, head)) == "d/f, l<d/f:l, m<d/f:l");
}

TEST_CASE("`where` limits the links that are reported, not those that are followed") {
  const GlobList where = globs_of({"a/", "!a/no"});
  CHECK(after_editing("f", {{"a/l", link_to("../b")}, {"a/no", link_to("../f")}, {"b/m", link_to("../f")}}, &where) ==
        "a/l<f:l, f");
}

TEST_CASE("the search for links reads no more than it must") {
  MemoryHistory history;
  const ObjectId tree = history.tree({{"a/f", {"1"}}, {"b/c/f", {"2"}}});
  const GlobList none;
  Symlinks::find(history.repository(), tree, &none);
  CHECK(history.reads() == 0);
  const GlobList only_a = globs_of({"a/"});
  Symlinks::find(history.repository(), tree, &only_a);
  CHECK(history.reads() == 2);
}

TEST_CASE("a link that has not been fetched changes with anything, as do those that lead to it") {
  MemoryHistory history(MemoryHistory::Clone::partial);
  MemoryFiles files = {{"a/chain", link_to("../b/lost")}, {"a/dir", link_to("../b")}, {"b/lost", link_to("secret")}};
  const ObjectId base = history.tree(files);
  files["f"] = {};
  const ObjectId head = history.tree(files);
  const ObjectId blob = history.blob("secret");
  history.forget(blob);
  const Repository& repository = history.repository();

  const GlobList where = globs_of({"a/"});
  const Symlinks links = Symlinks::find(repository, head, &where);
  REQUIRE(links.unreadable().size() == 1);
  CHECK(links.unreadable()[0].path == "b/lost");
  CHECK(links.unreadable()[0].blob == blob);
  CHECK(describe(diff_with_links(repository, base, head, &where)) == "a/chain:l, a/dir:l, f");
  CHECK(diff_with_links(repository, head, head).empty());
  CHECK(failure_of([&] { return read_file_at(repository, head, "a/chain"); }) ==
        concat("not fetched: blob ", blob.hex(),
               " has not been fetched into this partial clone | fetch it: ", "git fetch origin ", blob.hex()));
}

TEST_CASE("a link's missing text in a complete clone is damage") {
  MemoryHistory history;
  const ObjectId tree = history.tree({{"l", link_to("f")}});
  const ObjectId blob = history.blob("f");
  history.forget(blob);
  CHECK(failure_of([&] { return Symlinks::find(history.repository(), tree, nullptr); }) ==
        damage("blob " + blob.hex() + " is missing, or its pack is corrupt"));
}

TEST_CASE("read_file_at follows links as the kernel does") {
  MemoryHistory history;
  const ObjectId tree = history.tree({{"ci/map", link_to("../conf/map")},
                                      {"conf", link_to("real")},
                                      {"loop", link_to("loop")},
                                      {"module", {"", FileMode::submodule}},
                                      {"real/map", {"text"}}});
  const auto read = [&](std::string_view path) {
    const std::optional<FileAtPath> file = read_file_at(history.repository(), tree, path);
    return file ? concat(file->content, " from ", join(file->paths, " ")) : "nothing";
  };
  CHECK(read("real/map") == "text from real/map");
  CHECK(read("ci/map") == "text from ci/map conf real/map");
  for (const char* path : {"", "conf", "loop", "module", "absent", "real/map/", "absent/../real/map", "/real/map"}) {
    CHECK(read(path) == "nothing");
  }
}

TEST_CASE("walk_files_and_targets gives links last, with targets only in `where`") {
  MemoryHistory history;
  const GlobList where = globs_of({"b"});
  std::vector<std::string> seen;
  walk_files_and_targets(history.repository(), history.tree({{"a", link_to("c")}, {"b", link_to("c")}, {"c", {}}}),
                         &where,
                         [&](const TrackedFile& file) { seen.push_back(concat(file.path, file.leads_to.size())); });
  CHECK(join(seen, " ") == "c0 a0 b32");
}

TEST_CASE("thousands of links that all lead to each other cost one read a tree") {
  MemoryHistory history;
  MemoryFiles files;
  for (int index = 0; index < 5000; ++index) files[concat("d", index % 50, "/l", index)] = link_to("..");
  const ObjectId tree = history.tree(files);
  ChangedPaths changed = {{"f"}};
  Symlinks::find(history.repository(), tree, nullptr).add_changed(changed);
  CHECK(changed.size() == 5001);
  CHECK(history.reads() == (2 * 51) + 1);  // To search and to look up, and the links' one text.
}

TEST_CASE("property: a link is added to a diff exactly when its leads_to differs") {
  const std::vector<std::string> names = {"a", "b", "c", "a.b"};
  const std::vector<std::string> steps = {"a", "b", "c", "a.b", "..", "..", "."};
  const GlobList some = globs_of({"a/", "*/b", "c"});
  MemoryHistory history(MemoryHistory::Clone::partial);
  const Repository& repository = history.repository();
  size_t added = 0;
  size_t left = 0;
  for (uint32_t seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    MemoryFiles files;
    const auto edit = [&](size_t count) {
      for (; count > 0; --count) {
        const std::string path =
            dice.below(8) == 0 ? dice.path(names, 1) : names[dice.below(4)] + '/' + dice.path(names, 2);
        const FileMode mode = dice.below(8) == 0 ? FileMode::submodule : FileMode::file;
        testing::put_file(files, path,
                          dice.below(2) == 0 ? link_to(dice.path(steps, 3)) : testing::MemoryFile{concat(count), mode});
        if (dice.below(6) == 0) files.erase(path);
      }
      return history.tree(files);
    };
    const ObjectId base = edit(20);
    const MemoryFiles base_files = files;
    const ObjectId head = edit(dice.below(3));
    if (dice.below(3) == 0) history.forget(history.blob(dice.path(steps, 1)));
    const GlobList* where = dice.below(2) == 0 ? &some : nullptr;

    const ChangedPaths changed = diff_with_links(repository, base, head, where);
    const auto before = targets_in(repository, base, where);
    const auto after = targets_in(repository, head, where);
    CAPTURE(seed);
    REQUIRE(std::ranges::is_sorted(changed, {}, &ChangedPath::path));
    for (const auto& [path, file] : files) {
      if (file.mode != FileMode::symlink || !base_files.contains(path) || base_files.at(path) != file) continue;
      const bool is_added = std::ranges::count(changed, path, &ChangedPath::path) == 1;
      REQUIRE(is_added == (before.at(path) != after.at(path)));
      ++(is_added ? added : left);
    }
  }
  CHECK(added > 200);
  CHECK(left > 1000);
}

}  // namespace
}  // namespace ciplan::git
