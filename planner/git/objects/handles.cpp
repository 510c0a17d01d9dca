#include "git/objects/handles.h"

#include <array>
#include <mutex>

#include "git/objects/damage_guards.h"
#include "support/text.h"

namespace ciplan::git {

bool Repository::Handles::setting(const char* name, bool fallback) const {
  int value = 0;
  return git_config_get_bool(&value, config.get(), name) == 0 ? value != 0 : fallback;
}

void start_library() {
  static std::once_flag started;
  std::call_once(started, [] {
    check(git_libgit2_init(), "start libgit2");
    // Most of these do not change how objects are read. `objectformat` and `refstorage` are let in so
    // that the refusal can name them.
    std::array extensions = {"compatobjectformat", "noop-v1",    "objectformat",      "partialclone",
                             "preciousobjects",    "refstorage", "relativeworktrees", "submodulepathconfig",
                             "worktreeconfig"};
    check(git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size()), "set up libgit2");
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);             // See ownership.h.
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);  // Object::find checks it, and faster.
    git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
    git_libgit2_opts(GIT_OPT_SET_ODB_PACKED_PRIORITY, packed_priority);
    git_libgit2_opts(GIT_OPT_DISABLE_PACK_KEEP_FILE_CHECKS, 1);
  });
}

std::string last_failure() {
  const git_error* failure = git_error_last();
  return failure != nullptr && failure->message != nullptr ? failure->message : "libgit2 gave no cause";
}

void check(int status, std::string_view action) {
  if (status < 0) throw Error(Exit::environment, concat("cannot ", action, ": ", last_failure()));
}

}  // namespace ciplan::git
