#include "git/links/links_as_files.h"

#include "git/links/path_resolver.h"
#include "git/worktree/work_files.h"
#include "support/paths.h"

namespace ciplan::git {

LinksAsFiles::LinksAsFiles(const Repository* repository) : repository_(repository) {
  if (repository == nullptr || repository->work_tree().empty() || !has_links_as_files(*repository)) return;
  const OwnedIndex index = open_index(repository->handles());
  for (size_t position = 0; position < git_index_entrycount(index.get()); ++position) {
    const git_index_entry& entry = *git_index_get_byindex(index.get(), position);
    if (entry.mode == GIT_FILEMODE_LINK) links_.emplace(entry.path);
  }
}

LinksAsFiles::~LinksAsFiles() = default;

std::vector<std::string> LinksAsFiles::follow(const std::string& path) const {
  std::string_view link = path;
  while (!link.empty() && !has(link)) link = parent_directory(link);
  if (link.empty()) return {path};
  const std::scoped_lock lock(mutex_);
  if (!work_tree_) work_tree_ = links_in_work_tree(*repository_);
  PathTable paths(work_tree_->top());
  return way_to_file(PathResolver(*work_tree_, paths).follow_path(path), paths);
}

}  // namespace ciplan::git
