#include "git/worktree/work_tree.h"

#include "git/history/diff.h"
#include "git/objects/budget.h"
#include "git/objects/tree.h"
#include "git/worktree/work_files.h"

namespace ciplan::git {

ChangedPaths diff_work_tree(const Repository& repository, const std::optional<ObjectId>& base_tree) {
  WorkFiles unmatched = read_work_files(repository);
  ChangedPaths changed;
  PathBudget budget(max_changed_paths, max_kept_bytes, "changed paths");
  const auto compare = [&](const TrackedFile& base) {
    const auto found = unmatched.find(base.path);
    if (found == unmatched.end()) {
      budget.spend(base.path.size());
      changed.push_back(changed_path(std::string(base.path), base.mode, std::nullopt));
      return;
    }
    const auto& [path, file] = *found;
    if (file.mode != base.mode || current_id(repository, path, file) != base.id) {
      changed.push_back(changed_path(path, base.mode, file.mode));
    }
    unmatched.erase(found);
  };
  if (base_tree) walk_files(repository, *base_tree, compare);
  for (const auto& [path, file] : unmatched) changed.push_back(changed_path(path, std::nullopt, file.mode));
  sort_and_unite(changed);
  note_base_tree(changed, base_tree);
  return changed;
}

std::vector<ListedFile> list_work_tree(const Repository& repository) {
  std::vector<ListedFile> files;
  for (const auto& [path, file] : read_work_files(repository))
    files.push_back({path, file.mode, file.is_edited ? ObjectId() : file.id});
  return files;
}

std::string read_link(const Repository& repository, const ListedFile& link) {
  return link.id != ObjectId() ? repository.blob(link.id) : read_link_on_disk(repository, link.path).value_or("");
}

}  // namespace ciplan::git
