#include "git/worktree/staged.h"

#include <git2/sys/mempack.h>

#include <filesystem>

#include "git/worktree/work_files.h"
#include "support/text.h"

namespace ciplan::git {

ObjectId staged_tree(const Repository& repository, const std::optional<std::string>& index_file) {
  const Repository::Handles& handles = repository.handles();
  if (handles.work_tree.empty()) throw Error(Exit::bad_input, "this repository is bare, so nothing is staged");
  // libgit2 would take a missing file for an empty index.
  if (std::error_code absent; index_file && !std::filesystem::exists(*index_file, absent))
    throw Error(Exit::bad_input, concat("the index ", in_quotes(*index_file), " does not exist"),
                "unset GIT_INDEX_FILE");
  const OwnedIndex index = open_index(handles, index_file);
  if (git_index_has_conflicts(index.get()) != 0)
    throw Error(Exit::bad_input, "the index has conflicts", "resolve them, or leave out --staged");

  constexpr int before_disk = 1000;
  git_odb_backend* memory = nullptr;
  check(git_mempack_new(&memory), "read the index");
  check(git_odb_add_backend(handles.objects.get(), memory, before_disk), "read the index");
  git_libgit2_opts(GIT_OPT_ENABLE_STRICT_OBJECT_CREATION, 0);  // A partial clone lacks some blobs.
  git_oid tree = {};
  check(git_index_write_tree_to(&tree, index.get(), handles.repository.get()), "read the index");
  return from_oid(tree);
}

}  // namespace ciplan::git
