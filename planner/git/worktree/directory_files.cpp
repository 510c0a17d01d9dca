#include "git/worktree/directory_files.h"

#include "git/objects/budget.h"
#include "git/objects/tree.h"
#include "git/worktree/work_files.h"
#include "support/paths.h"

namespace ciplan::git {

ListDirectory files_in_tree(const Repository& repository, const ObjectId& tree) {
  return [&repository, tree](std::string_view directory) {
    FileVersions files;
    const std::optional<TreeEntry> entry = find_entry(repository, tree, directory);
    if (!entry || entry->mode != FileMode::directory) return files;
    PathBudget budget(max_changed_paths, max_kept_bytes, "files below one root");
    walk_files(repository, entry->id, [&](const TrackedFile& file) {
      budget.spend(file.path.size());
      files.emplace_hint(files.end(), file.path, FileVersion{file.mode, file.id});
    });
    return files;
  };
}

ListDirectory files_in_work_tree(const Repository& repository) {
  return [&repository, all = std::optional<WorkFiles>()](std::string_view directory) mutable {
    if (!all) all = read_work_files(repository);
    FileVersions files;
    for (const auto& [path, file] : *all) {
      if (path == directory || !is_within(path, directory)) continue;
      files.emplace_hint(files.end(), path_below(path, directory),
                         FileVersion{file.mode, current_id(repository, path, file).value_or(ObjectId())});
    }
    return files;
  };
}

}  // namespace ciplan::git
