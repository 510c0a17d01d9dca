#include "app/steps/snapshot.h"

#include <algorithm>
#include <filesystem>

#include "git/objects/tree.h"
#include "git/worktree/work_tree.h"
#include "support/files.h"
#include "support/paths.h"

namespace ciplan::app {

Snapshot::Snapshot(const Checkout& checkout, const std::optional<git::Commit>& commit)
    : checkout_(&checkout),
      repository_(checkout.has_repository() ? &checkout.repository() : nullptr),
      tree_(commit ? std::optional(commit->tree) : std::nullopt),
      top_(checkout.top()) {}

const std::vector<ListedFile>& Snapshot::files() {
  if (files_) return *files_;
  std::vector<ListedFile> files;
  const auto keep = [&](const TrackedFile& file) { files.push_back({std::string(file.path), file.mode, file.id}); };
  if (!tree_) {
    files = list_disk();
  } else if (checkout_ != nullptr) {
    checkout_->walk_files(*tree_, keep);
  } else {
    git::walk_files(*repository_, *tree_, keep);
  }
  return files_.emplace(std::move(files));
}

std::vector<ListedFile> Snapshot::take_files() {
  files();
  return *std::exchange(files_, std::nullopt);
}

std::vector<ListedFile> Snapshot::list_disk() const {
  namespace fs = std::filesystem;
  std::vector<ListedFile> files;
  if (repository_ != nullptr) {
    for (ChangedPath& file : git::diff_work_tree(*repository_, std::nullopt)) {
      const FileMode unless_link = file.is_submodule ? FileMode::submodule : FileMode::file;
      files.push_back({std::move(file.path), file.is_symlink ? FileMode::symlink : unless_link});
    }
    return files;
  }
  std::error_code failed;
  for (fs::recursive_directory_iterator entry(top_, fs::directory_options::skip_permission_denied, failed), end;
       entry != end; entry.increment(failed)) {
    if (entry->path().filename() == ".git") {
      entry.disable_recursion_pending();
    } else if (!fs::is_directory(entry->symlink_status(failed))) {
      files.push_back({entry->path().lexically_relative(top_).string()});
    }
  }
  std::ranges::sort(files, {}, &ListedFile::path);
  return files;
}

std::optional<std::string> Snapshot::read(const std::string& path) {
  namespace fs = std::filesystem;
  paths_read_.insert(path);
  if (tree_) return read_committed(*tree_, path);
  const std::string on_disk = join_path(top_, path);
  std::error_code failed;
  // A link may lead to a pipe or a device, which would never end.
  if (fs::is_regular_file(on_disk, failed)) return read_file(on_disk);
  if (repository_ == nullptr || fs::is_symlink(on_disk, failed)) return std::nullopt;
  const std::optional<ObjectId> head = repository_->resolve("HEAD");
  if (!head || !std::ranges::binary_search(files(), path, {}, &ListedFile::path)) return std::nullopt;
  return read_committed(repository_->commit(*head).tree, path);
}

std::optional<std::string> Snapshot::read_committed(const ObjectId& tree, const std::string& path) {
  // Going down from the top for each of many manifests would read a wide folder as many times.
  if (tree_ && files_) {
    const auto listed = std::ranges::lower_bound(*files_, path, {}, &ListedFile::path);
    if (listed != files_->end() && listed->path == path && listed->mode == FileMode::file)
      return repository_->blob(listed->id);
  }
  std::optional<git::FileAtPath> file = git::read_file_at(*repository_, tree, path);
  if (!file) return std::nullopt;
  paths_read_.insert(file->paths.begin(), file->paths.end());
  return std::move(file->content);
}

}  // namespace ciplan::app
