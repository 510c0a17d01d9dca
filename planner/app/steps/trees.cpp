#include "app/steps/trees.h"

#include <algorithm>
#include <filesystem>

#include "git/history/diff.h"
#include "git/links/symlinks.h"
#include "git/objects/tree.h"
#include "git/worktree/work_tree.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"
#include "system/system.h"

namespace ciplan::app {
namespace {

[[noreturn]] void throw_no_file(const std::string& path) {
  throw Error(Exit::bad_input, concat(in_quotes(path), " does not lead to a file"));
}

std::string read_committed(const git::Repository& repository, const ObjectId& tree, const ListedFile& file) {
  if (file.mode == FileMode::file || file.mode == FileMode::executable) return repository.blob(file.id);
  std::optional<git::FileAtPath> behind = git::read_file_at(repository, tree, file.path);
  if (!behind) throw_no_file(file.path);
  return std::move(behind->content);
}

std::string read_from_disk(const git::Repository* repository, const git::LinksAsFiles& links, const std::string& top,
                           const ListedFile& file) {
  const std::vector<std::string> way = links.follow(file.path);
  const std::string on_disk = way.empty() ? "" : system::long_path(join_path(top, way.back()));
  std::error_code failed;
  // A link may lead to a pipe or a device, which would never end.
  if (std::filesystem::is_regular_file(on_disk, failed)) return read_file(on_disk, Tree::max_file_bytes);
  const bool is_left_out = repository != nullptr && !way.empty() && !std::filesystem::is_symlink(on_disk, failed);
  const std::optional<ObjectId> head =
      is_left_out && file.id != ObjectId() ? repository->resolve("HEAD") : std::nullopt;
  if (!head) throw_no_file(file.path);
  return read_committed(*repository, repository->commit(*head).tree, file);
}

Tree::Reader link_reader(const git::Repository* repository) {
  return [repository](const ListedFile& link) { return git::read_link(*repository, link); };
}

std::vector<ListedFile> list_directory(const std::string& top) {
  using Walk = std::filesystem::recursive_directory_iterator;
  std::vector<ListedFile> files;
  std::error_code failed;
  for (Walk entry(top, std::filesystem::directory_options::skip_permission_denied, failed), end; entry != end;
       entry.increment(failed)) {
    if (entry->path().filename() == ".git") {
      entry.disable_recursion_pending();
    } else if (!std::filesystem::is_directory(entry->symlink_status(failed))) {
      files.push_back({entry->path().lexically_relative(top).generic_string()});
    }
  }
  return files;
}

}  // namespace

std::shared_ptr<const Tree> Trees::of(const ObjectId& tree) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, known] : recent_) {
    if (id == tree) return known;
  }
  std::vector<ListedFile> files;
  const Tree* related = recent_.empty() ? on_disk_.get() : recent_.back().second.get();
  if (recent_.empty()) {
    git::walk_files(*repository_, tree,
                    [&](const TrackedFile& file) { files.push_back({std::string(file.path), file.mode, file.id}); });
  } else {
    files = git::files_after(*repository_, recent_.back().first, related->files(), tree);
  }
  const auto read = [repository = repository_, tree](const ListedFile& file) {
    return read_committed(*repository, tree, file);
  };
  recent_.emplace_back(tree, std::make_shared<const Tree>(std::move(files), read, related, link_reader(repository_)));
  if (recent_.size() > most_kept) recent_.pop_front();
  return recent_.back().second;
}

std::shared_ptr<const Tree> Trees::on_disk(std::shared_ptr<const git::LinksAsFiles> links) {
  const std::scoped_lock lock(mutex_);
  if (on_disk_) return on_disk_;
  const auto read = [repository = repository_, links = std::move(links), top = top_](const ListedFile& file) {
    return read_from_disk(repository, *links, top, file);
  };
  on_disk_ =
      std::make_shared<const Tree>(repository_ != nullptr ? git::list_work_tree(*repository_) : list_directory(top_),
                                   read, nullptr, link_reader(repository_));
  return on_disk_;
}

void throw_failures(const Tree& tree, const std::vector<std::string>& dispensable) {
  std::optional<git::NotFetched> needed;
  std::set<ObjectId> lacking;
  for (const Tree::Failure& failure : tree.failures()) {
    try {
      std::rethrow_exception(failure.error);
    } catch (const git::NotFetched& absent) {
      lacking.insert(absent.id());
      if (!needed && !std::ranges::binary_search(dispensable, failure.path, std::less<>())) needed = absent;
    }
  }
  if (needed) throw FilesNotFetched(*needed, std::move(lacking));
}

}  // namespace ciplan::app
