#include "git/links/link_free_trees.h"

#include <algorithm>

#include "git/fixtures.h"
#include "git/history/diff.h"
#include "git/links/symlinks.h"
#include "git/objects/sha1.h"

namespace ciplan::git {
namespace {

TempRepo repo_with_one_link() {
  TempRepo repo;
  for (const char* file : {"a/f", "a/deep/g", "b/h", "b/c/d/i", "b/e/j", "z z/k"}) repo.write(file, file);
  repo.symlink("b/c/link", "../../a/f");
  repo.commit();
  return repo;
}

// The directories of the last commit that the index shows to hold no link.
std::string link_free_directories(const TempRepo& repo) {
  const TreeSet trees = parse_link_free_trees(repo.read(".git/index"));
  std::vector<std::string> found;
  for (const std::string directory : {"", "a", "a/deep", "b", "b/c", "b/c/d", "b/e", "z z"}) {
    if (trees.contains(*parse_object_id(repo.git({"rev-parse", "HEAD:" + directory})))) found.push_back(directory);
  }
  return join(found, ", ");
}

std::string last_change_with_links(const TempRepo& repo) {
  const Repository repository = repo.open();
  ChangedPaths changed = diff_trees(repository, repo.tree("HEAD^"), repo.tree());
  Symlinks::find(repository, repo.tree(), nullptr).add_changed(changed);
  return describe(changed);
}

}  // namespace

TEST_CASE("the index vouches for the trees with no link below them, while it is up to date on them") {
  const TempRepo repo = repo_with_one_link();
  CHECK(link_free_directories(repo) == "a, a/deep, b/c/d, b/e, z z");
  CHECK(link_free_directories(repo.clone()) == "a, a/deep, b/c/d, b/e, z z");
  repo.git({"update-index", "--skip-worktree", "a/f", "b/c/link"});  // Longer entries, of version 3.
  repo.git({"write-tree"});
  CHECK(link_free_directories(repo) == "a, a/deep, b/c/d, b/e, z z");
  repo.write("a/new", "");
  repo.git({"add", "a/new"});
  CHECK(link_free_directories(repo) == "a/deep, b/c/d, b/e, z z");
}

TEST_CASE("a link of the commit is found whatever the index holds") {
  const TempRepo repo = repo_with_one_link();
  repo.write("a/f", "edited");
  repo.commit();
  SUBCASE("as it is") {}
  SUBCASE("no index") { repo.remove(".git/index"); }
  SUBCASE("a directory in its place") {
    repo.remove(".git/index");
    repo.write(".git/index/file", "");
  }
  SUBCASE("the link's removal is staged") {
    repo.git({"rm", "-q", "b/c/link"});
    repo.git({"write-tree"});
  }
  SUBCASE("version 4") { repo.git({"update-index", "--index-version", "4"}); }
  SUBCASE("split") { repo.git({"update-index", "--split-index"}); }
  SUBCASE("sparse") { repo.git({"sparse-checkout", "set", "--cone", "--sparse-index", "a"}); }
  SUBCASE("damage has made the link a file") {
    std::string index = repo.read(".git/index");
    char& type = index[index.find("b/c/link") - 36];
    REQUIRE(type == '\xa0');
    type = '\x81';
    repo.write(".git/index", index);
  }
  CHECK(last_change_with_links(repo) == "a/f, b/c/link<a/f:l");
}

TEST_CASE("the search for links does not open a tree that the index vouches for") {
  const TempRepo repo = repo_with_one_link();
  repo.write("a/f", "edited");
  repo.commit();
  const ObjectId tree = *parse_object_id(repo.git({"rev-parse", "HEAD:b/e"}));
  repo.remove(loose_path(tree));
  CHECK(last_change_with_links(repo) == "a/f, b/c/link<a/f:l");
  repo.remove(".git/index");
  CHECK(failure_of([&] { return last_change_with_links(repo); }) ==
        damage(concat("tree ", tree.hex(), " is missing, or its pack is corrupt")));
}

TEST_CASE("an index that is cut short anywhere vouches for no more, even with a right checksum") {
  const TempRepo repo = repo_with_one_link();
  const std::string index = repo.read(".git/index");
  const TreeSet whole = parse_link_free_trees(index);
  const auto with_checksum = [](const std::string& content) {
    const ObjectId checksum = sha1({content});
    return content + std::string(checksum.bytes.begin(), checksum.bytes.end());
  };
  REQUIRE(with_checksum(index.substr(0, index.size() - 20)) == index);
  for (size_t size = 0; size < index.size() - 20; ++size) {
    const TreeSet part = parse_link_free_trees(with_checksum(index.substr(0, size)));
    CHECK(std::ranges::all_of(part, [&](const ObjectId& tree) { return whole.contains(tree); }));
  }
}

}  // namespace ciplan::git
