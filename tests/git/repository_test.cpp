#include "git/repository.h"

#include <filesystem>

#include "git/fixtures.h"
#include "git/history/diff.h"
#include "git/links/symlinks.h"

namespace ciplan::git {
namespace {

// Its last commit edits lib/f, which app/link leads to.
const TempRepo& linked_origin() {
  static const TempRepo origin = [] {
    TempRepo repo;
    repo.commit("root");
    repo.write("lib/f", "1");
    repo.symlink("app/link", "../lib/f");
    repo.commit("add");
    repo.write("lib/f", "2");
    repo.commit("Edit the\nlibrary\n\nBecause.");
    return repo;
  }();
  return origin;
}

std::string last_change(const Repository& repository) {
  const Commit head = repository.commit(repository.resolve("HEAD").value());
  ChangedPaths changed = diff_trees(repository, repository.commit(head.parents.at(0)).tree, head.tree);
  Symlinks::find(repository, head.tree, nullptr).add_changed(changed);
  return describe(changed);
}

TEST_CASE("a repository is found from below its top, and its commits are read") {
  const TempRepo& repo = linked_origin();
  const Repository repository = testing::open_sealed(repo.path("lib"));
  CHECK(repository.work_tree() == repo.path());
  CHECK_FALSE(repository.is_shallow());
  CHECK_FALSE(repository.is_partial());
  const Commit head = repository.commit(repo.id("HEAD"));
  CHECK(head.tree == repo.tree());
  CHECK(head.parents == std::vector{repo.id("HEAD^")});
  CHECK(head.time == 1700000000);
  CHECK(head.subject == "Edit the library");
  CHECK(repository.blob(repo.id("HEAD:lib/f")) == "2");
  CHECK_FALSE(repository.find_commit(head.tree));
  CHECK_FALSE(repository.find_commit({}));
}

TEST_CASE("a directory that is no repository") {
  const TempDir directory;
  const auto failure = [&](std::string_view below) {
    return failure_of([&] { return Repository::discover(directory.path(below)); });
  };
  CHECK_FALSE(Repository::discover(directory.path()));
  CHECK(failure("absent") ==
        "2: cannot open the directory '" + directory.path("absent") + "': No such file or directory");
  directory.write("file", "");
  CHECK(failure("file") == "2: cannot open the directory '" + directory.path("file") + "': Not a directory");
  directory.write("broken/.git/HEAD", "ref: refs/heads/main\n");
  directory.write("moved/.git", "gitdir: ../absent\n");
  for (const std::string name : {"broken", "moved"}) {
    CHECK(failure(name) ==
          "3: cannot open the repository at '" + directory.path(name) +
              "/.git': it is incomplete, or points to one that is gone | see what git status says there");
  }
}

TEST_CASE("a bare clone") {
  const TempRepo clone = linked_origin().clone({"--bare"});
  CHECK(clone.open().work_tree().empty());
  CHECK(last_change(clone.open()) == "app/link<lib/f:l, lib/f");

  // This moves core.bare to config.worktree.
  const TempDir linked;
  clone.git({"worktree", "add", "--quiet", "--detach", linked.path()});
  clone.git({"sparse-checkout", "set", "app"}, {linked.path()});
  CHECK(clone.open().work_tree().empty());
  CHECK(testing::open_sealed(linked.path()).work_tree() == linked.path());
}

TEST_CASE("a shallow clone's boundary keeps its parents, also in a linked work tree") {
  const TempRepo clone = linked_origin().clone({"--depth=2"});
  const TempDir linked;
  clone.git({"worktree", "add", "--quiet", "--detach", linked.path()});
  const Repository repository = testing::open_sealed(linked.path());
  const ObjectId root = linked_origin().id("HEAD~2");
  CHECK(repository.work_tree() == linked.path());
  CHECK(repository.is_shallow());
  CHECK(last_change(repository) == "app/link<lib/f:l, lib/f");
  CHECK(repository.commit(clone.id("HEAD^")).parents == std::vector{root});
  CHECK_FALSE(repository.resolve("HEAD~2"));
  CHECK(failure_of([&] { return repository.commit(root); }) ==
        concat("not fetched: commit ", root.hex(),
               " has not been fetched into this shallow clone | fetch it: ", "git fetch origin ", root.hex()));

  clone.git({"fetch", "--quiet", "--depth=1", "origin", root.hex()});
  CHECK(repository.resolve("HEAD~2") == root);
}

TEST_CASE("a sparse blobless clone, as actions/checkout makes") {
  const TempRepo clone = linked_origin().clone({"--filter=blob:none", "--sparse"});
  CHECK(clone.open().is_partial());
  CHECK(last_change(clone.open()) == "app/link:lm, lib/f");
  clone.git({"sparse-checkout", "add", "app"});
  CHECK(last_change(clone.open()) == "app/link<lib/f:l, lib/f");
}

TEST_CASE("in a treeless clone the change cannot be known") {
  const TempRepo clone = linked_origin().clone({"--filter=tree:0"});
  CHECK(failure_of([&] { return last_change(clone.open()); }) ==
        "not fetched: tree " + linked_origin().tree("HEAD^").hex() +
            " has not been fetched into this partial clone | clone with --filter=blob:none, which keeps the trees");
}

TEST_CASE("extensions that do not change how objects are read are allowed, and others are named") {
  const TempRepo repo;
  const std::string config = "[core]\nrepositoryformatversion = 1\n[extensions]\n";
  repo.write(".git/config", config + "partialClone = origin\nrelativeWorktrees = true\npreciousObjects = true\n");
  CHECK(repo.open().is_partial());
  repo.write(".git/config", config + "submodulePathConfig = true\nnoop = 1\nnoop-v1 = 1\n");
  CHECK(repo.open().work_tree() == repo.path());
  repo.write(".git/config", config + "future = true\n");
  CHECK(failure_of([&] { return repo.open(); }) ==
        "3: cannot open the repository at '" + repo.path() +
            "': unsupported extension name extensions.future | list the change with git diff --name-only --no-renames, "
            "and pass it to 'ciplan plan --paths-from -'");
}

TEST_CASE("a SHA-256 repository is refused by name") {
  const TempRepo repo({"--object-format=sha256"});
  CHECK(failure_of([&] { return repo.open(); }).starts_with("3: this repository uses SHA-256 object ids"));
}

TEST_CASE("with a reftable, full ids work and names say why they do not") {
  const TempRepo repo = linked_origin().clone();
  const ObjectId head = repo.id("HEAD");
  // What git 2.45 and later leave for older readers.
  repo.write(".git/config", "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n");
  repo.write(".git/HEAD", "ref: refs/heads/.invalid\n");
  repo.write(".git/refs/heads", "this repository uses the reftable format\n");
  const Repository repository = repo.open();
  const std::string cause =
      "': this repository keeps its references in a reftable, which libgit2 cannot read | give full commit ids, or "
      "convert it: git refs migrate --ref-format=files";
  CHECK(repository.resolve(head.hex() + "^") == linked_origin().id("HEAD^"));
  CHECK(failure_of([&] { return repository.resolve("HEAD"); }) == "3: cannot look up 'HEAD" + cause);
  CHECK(failure_of([&] { return repository.references("refs/tags/"); }) == "3: cannot look up 'refs/tags/" + cause);
}

TEST_CASE("a damaged pack is an error, wherever the damage is") {
  const TempRepo clone = linked_origin().clone({"--bare"});
  std::string pack;
  for (const auto& file : std::filesystem::directory_iterator(clone.path("objects/pack"))) {
    if (file.path().extension() == ".pack") pack = file.path().string();
  }
  const std::string whole = clone.read(pack);
  clone.write(pack, whole.substr(0, whole.size() / 2));
  CHECK(failure_of([&] { return last_change(clone.open()); }) ==
        damage("object " + linked_origin().id("HEAD").hex() + " is missing, or its pack is corrupt"));

  for (size_t position = 0; position < whole.size(); position += 7) {
    std::string flipped = whole;
    flipped[position] = static_cast<char>(~flipped[position]);
    clone.write(pack, flipped);
    std::string change;
    const std::string failure = failure_of([&] { change = last_change(clone.open()); });
    CAPTURE(position);
    CHECK((change == "app/link<lib/f:l, lib/f" || failure.starts_with("3: the repository is damaged: ")));
  }
}

TEST_CASE("an object that has the content of another is damage") {
  const TempRepo repo;
  repo.write("f", "1");
  repo.commit();
  repo.write("f", "2");
  repo.commit();
  const ObjectId base = repo.tree("HEAD^");
  const ObjectId head = repo.tree();
  repo.write(loose_path(head), repo.read(loose_path(base)));
  CHECK(failure_of([&] { return diff_trees(repo.open(), base, head); }) ==
        damage("object " + head.hex() + " has the content of another"));
}

TEST_CASE("a pack's index that points past the end of the pack is damage, not a crash") {
  const TempRepo repo;
  repo.write("ciplan.yml", "version: 1\npackages: {a: {root: a}}\n");
  repo.commit();
  const std::string pack = repo.git({"pack-objects", "--all", "-q", ".git/objects/pack/pack"});
  repo.git({"prune-packed"});
  const std::string file = ".git/objects/pack/pack-" + pack + ".idx";
  std::string index = repo.read(file);
  // The offsets of the three objects stand last, before two checksums.
  for (size_t object = 1; object <= 3; ++object) index[index.size() - 40 - (4 * object)] = 0x10;
  repo.write(file, index);
  const testing::Outcome outcome = repo.ciplan({"plan", "--all"});
  CHECK(outcome.exit == 3);
  CHECK(outcome.out.empty());
  CHECK(outcome.err.starts_with("ciplan: error: the repository is damaged: "));
}

TEST_CASE("a malformed commit is damage") {
  MemoryHistory history;
  for (const std::string& text :
       {std::string(), std::string("tree 12\n"), "tree " + history.tree({}).hex() + "\nparent x\n"}) {
    const ObjectId id = history.raw_object("commit", text);
    CHECK(failure_of([&] { return history.repository().commit(id); }) ==
          damage("commit " + id.hex() + " is malformed"));
  }
}

}  // namespace
}  // namespace ciplan::git
