#include "git/worktree/work_files.h"

#include <filesystem>
#include <vector>

#include "git/objects/handles.h"
#include "git/worktree/untracked.h"
#include "support/files.h"
#include "support/text.h"
#include "system/system.h"

namespace ciplan::git {
namespace {

namespace fs = std::filesystem;

std::string path_on_disk(const Repository& repository, std::string_view path) {
  return concat(repository.handles().work_tree, '/', path);
}

class WorkScan {
 public:
  explicit WorkScan(const Repository& repository)
      : repository_(repository),
        handles_(repository.handles()),
        index_(open_index(handles_)),
        has_modes_(system::files_have_execute_bit && handles_.setting("core.fileMode", true)),
        has_links_(!has_links_as_files(repository)) {}

  WorkFiles run() {
    read_index();
    compare_with_disk();
    for (const std::string& path : find_untracked(repository_, index_.get())) examine(path, true);
    return std::move(files_);
  }

 private:
  void read_index() {
    const bool is_sparse = handles_.setting("core.sparseCheckout", false);
    for (size_t position = 0; position < git_index_entrycount(index_.get()); ++position) {
      const git_index_entry& entry = *git_index_get_byindex(index_.get(), position);
      files_.insert_or_assign(files_.end(), entry.path,
                              WorkFile{static_cast<FileMode>(entry.mode), from_oid(entry.id)});
      // As in git, a file outside a sparse checkout counts again once it is on disk.
      if (is_sparse && is_skipped(entry) && entry.mode != GIT_FILEMODE_COMMIT && status_of(entry.path)) {
        examine(entry.path, false);
      }
    }
  }

  void compare_with_disk() {
    git_diff_options options = {};
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_INCLUDE_TYPECHANGE | GIT_DIFF_INCLUDE_UNREADABLE | GIT_DIFF_SKIP_BINARY_CHECK;
    options.ignore_submodules = GIT_SUBMODULE_IGNORE_UNTRACKED;
    Owned<git_diff, git_diff_free> diff;
    check(git_diff_index_to_workdir(Out(diff), handles_.repository.get(), index_.get(), &options),
          "read the work tree");
    for (size_t position = 0; position < git_diff_num_deltas(diff.get()); ++position) {
      const git_diff_delta& delta = *git_diff_get_delta(diff.get(), position);
      const git_index_entry* entry = git_index_get_bypath(index_.get(), delta.new_file.path, 0);
      if (entry != nullptr && is_skipped(*entry)) continue;  // libgit2 calls these deleted.
      const std::string path = delta.new_file.path;
      if (delta.status == GIT_DELTA_DELETED) {
        files_.erase(path);
      } else {
        examine(path, delta.new_file.mode == GIT_FILEMODE_COMMIT);
      }
    }
  }

  static bool is_skipped(const git_index_entry& entry) {
    return (entry.flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0;
  }

  // Nothing if the path does not exist.
  [[nodiscard]] std::optional<fs::file_status> status_of(const std::string& path) const {
    std::error_code failure;
    const fs::file_status status = fs::symlink_status(system::long_path(path_on_disk(repository_, path)), failure);
    if (status.type() == fs::file_type::not_found) return std::nullopt;
    if (failure) throw Error(Exit::environment, concat("cannot read ", in_quotes(path), ": ", failure.message()));
    return status;
  }

  void examine(const std::string& path, bool may_be_submodule) {
    const std::optional<fs::file_status> on_disk = status_of(path);
    if (!on_disk || (fs::is_directory(*on_disk) && !may_be_submodule)) {
      files_.erase(path);
      return;
    }
    WorkFile& file = files_[path];
    file.is_edited = true;
    if (fs::is_directory(*on_disk)) {
      file.mode = FileMode::submodule;
    } else if (fs::is_symlink(*on_disk) || (file.mode == FileMode::symlink && !has_links_)) {
      file.mode = FileMode::symlink;
    } else {
      const bool may_execute = (on_disk->permissions() & fs::perms::owner_exec) != fs::perms::none;
      const bool is_executable = has_modes_ ? may_execute : file.mode == FileMode::executable;
      file.mode = is_executable ? FileMode::executable : FileMode::file;
    }
  }

  const Repository& repository_;
  const Repository::Handles& handles_;
  OwnedIndex index_;
  bool has_modes_;
  bool has_links_;
  WorkFiles files_;
};

}  // namespace

OwnedIndex open_index(const Repository::Handles& handles, const std::optional<std::string>& file) {
  OwnedIndex index;
  const int status =
      file ? git_index_open(Out(index), file->c_str()) : git_repository_index(Out(index), handles.repository.get());
  if (status == 0 && git_index_read(index.get(), 0) == 0) return index;
  const std::string cause = last_failure();
  if (handles.setting("index.sparse", false)) {
    throw Error(Exit::environment, "this checkout has a sparse index, which libgit2 cannot read",
                "turn it off: git sparse-checkout reapply --no-sparse-index");
  }
  if (handles.setting("core.splitIndex", false) || cause.find("'link'") != std::string::npos) {
    throw Error(Exit::environment, "this checkout has a split index, which libgit2 cannot read",
                "turn it off: git config core.splitIndex false && git update-index --no-split-index");
  }
  if (handles.setting("index.skipHash", handles.setting("feature.manyFiles", false))) {
    throw Error(Exit::environment, "this checkout has an index without a checksum, which libgit2 cannot read",
                "turn that off: git config index.skipHash false && git update-index --force-write-index");
  }
  throw Error(Exit::environment, "cannot read the index: " + cause, "see what git status says");
}

WorkFiles read_work_files(const Repository& repository) {
  if (repository.handles().work_tree.empty()) {
    throw Error(Exit::bad_input, "this repository is bare, so it has no work tree to read");
  }
  return WorkScan(repository).run();
}

std::optional<ObjectId> current_id(const Repository& repository, const std::string& path, const WorkFile& file) {
  if (!file.is_edited) return file.id;
  if (file.mode == FileMode::submodule) return std::nullopt;
  git_oid oid = {};
  const std::optional<std::string> target =
      file.mode == FileMode::symlink ? read_link_on_disk(repository, path) : std::nullopt;
  const int status =
      target ? git_odb_hash(&oid, target->data(), target->size(), GIT_OBJECT_BLOB)
             : git_repository_hashfile(&oid, repository.handles().repository.get(),
                                       path_on_disk(repository, path).c_str(), GIT_OBJECT_BLOB, path.c_str());
  return status < 0 ? std::nullopt : std::optional(from_oid(oid));
}

bool has_links_as_files(const Repository& repository) { return !repository.handles().setting("core.symlinks", true); }

std::optional<std::string> read_link_on_disk(const Repository& repository, std::string_view path) {
  const std::string on_disk = system::long_path(path_on_disk(repository, path));
  std::error_code failure;
  if (fs::is_regular_file(fs::symlink_status(on_disk, failure))) return read_file(on_disk);
  const fs::path target = fs::read_symlink(on_disk, failure);
  return failure ? std::nullopt : std::optional(target.generic_string());
}

}  // namespace ciplan::git
