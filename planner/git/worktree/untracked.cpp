#include "git/worktree/untracked.h"

#include <unistd.h>

#include <filesystem>
#include <utility>

#include "git/worktree/ignore_rules.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"
#include "system/system.h"

namespace ciplan::git {
namespace {

namespace fs = std::filesystem;

std::string user_ignore_file(git_config* config) {
  git_buf path = {};
  const Owned<git_buf, git_buf_dispose> owner(&path);
  if (git_config_get_path(&path, config, "core.excludesFile") == 0) return path.ptr;
  check(git_libgit2_opts(GIT_OPT_GET_SEARCH_PATH, GIT_CONFIG_LEVEL_XDG, &path), "find git's configuration");
  return concat(path.ptr, "/ignore");
}

// As in git, a file that cannot be read ignores nothing.
std::string read_ignore_file(const std::string& path) {
  std::error_code failure;
  return fs::is_regular_file(path, failure) && access(path.c_str(), R_OK) == 0 ? read_file(path) : "";
}

class UntrackedSearch {
 public:
  UntrackedSearch(const Repository& repository, git_index* index)
      : repository_(repository), index_(index), rules_(repository.handles().setting("core.ignoreCase", false)) {
    rules_.push("", read_ignore_file(on_disk(user_ignore_file(repository.handles().config.get()))));
    rules_.push("", read_ignore_file(repository.handles().common_directory + "info/exclude"));
    search("");
  }

  std::vector<std::string> take() { return std::move(found_); }

 private:
  [[nodiscard]] std::string on_disk(const std::string& path) const {
    return system::long_path((fs::path(repository_.handles().work_tree) / path).string());
  }

  void search(const std::string& directory) {
    rules_.push(directory, gitignore_text(join_path(directory, ".gitignore")));
    for (const auto& [path, is_directory] : entries_of(directory)) {
      if (!is_directory && git_index_find(nullptr, index_, path.c_str()) == 0) continue;
      if (rules_.ignores(path, is_directory) || (is_directory && is_submodule(path))) continue;
      if (is_directory && !is_nested_repository(path)) {
        search(path);
      } else {
        found_.push_back(path);
      }
    }
    rules_.pop();
  }

  // Each path that git could add, and whether it is a directory.
  [[nodiscard]] std::vector<std::pair<std::string, bool>> entries_of(const std::string& directory) const {
    std::vector<std::pair<std::string, bool>> entries;
    std::error_code failure;
    for (fs::directory_iterator entry(on_disk(directory), fs::directory_options::skip_permission_denied, failure), end;
         entry != end; entry.increment(failure)) {
      const std::string name = entry->path().filename().string();
      std::error_code gone;
      const bool is_file = entry->is_symlink(gone) || entry->is_regular_file(gone);
      if (name != ".git" && (is_file || entry->is_directory(gone)))
        entries.emplace_back(join_path(directory, name), !is_file);
    }
    if (failure) throw Error(Exit::environment, concat("cannot read ", in_quotes(directory), ": ", failure.message()));
    return entries;
  }

  // git follows no link to it, and outside a sparse checkout takes it from the index.
  [[nodiscard]] std::string gitignore_text(const std::string& path) const {
    std::error_code failure;
    const fs::file_status status = fs::symlink_status(on_disk(path), failure);
    if (fs::exists(status)) return fs::is_symlink(status) ? "" : read_ignore_file(on_disk(path));
    const git_index_entry* entry = git_index_get_bypath(index_, path.c_str(), 0);
    if (entry == nullptr || (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) == 0) return "";
    try {
      return repository_.blob(from_oid(entry->id));
    } catch (const NotFetched&) {
      return "";
    }
  }

  [[nodiscard]] bool is_submodule(const std::string& path) const {
    size_t position = 0;
    return git_index_find(&position, index_, path.c_str()) == 0 &&
           git_index_get_byindex(index_, position)->mode == GIT_FILEMODE_COMMIT;
  }

  [[nodiscard]] bool is_nested_repository(const std::string& path) const {
    std::error_code failure;
    return git_index_find_prefix(nullptr, index_, (path + '/').c_str()) != 0 &&
           (fs::is_regular_file(on_disk(path + "/.git"), failure) || fs::exists(on_disk(path + "/.git/HEAD"), failure));
  }

  const Repository& repository_;
  git_index* index_;
  IgnoreRules rules_;
  std::vector<std::string> found_;
};

}  // namespace

std::vector<std::string> find_untracked(const Repository& repository, git_index* index) {
  return UntrackedSearch(repository, index).take();
}

}  // namespace ciplan::git
