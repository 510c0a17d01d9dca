#include "app/steps/narrow_diff.h"

#include <algorithm>

#include "git/history/diff.h"
#include "git/objects/tree.h"
#include "support/paths.h"

namespace ciplan::app {
namespace {

bool holds_symlink(const FileVersions& files, const std::string& directory) {
  const std::string prefix = directory.empty() ? "" : directory + '/';
  for (auto file = files.lower_bound(prefix); file != files.end() && file->first.starts_with(prefix); ++file) {
    if (file->second.mode == FileMode::symlink) return true;
  }
  return false;
}

}  // namespace

std::optional<ChangedPaths> diff_paths(const git::Repository& repository, const ObjectId& base_tree,
                                       const ObjectId& head_tree, const FileVersions& head_files,
                                       const std::set<std::string>& wanted_paths) {
  ChangedPaths changed;
  for (const std::string& wanted_path : wanted_paths) {
    const std::optional<git::TreeEntry> before = git::find_entry(repository, base_tree, wanted_path);
    const std::optional<git::TreeEntry> after = git::find_entry(repository, head_tree, wanted_path);
    if (!before || !after || before->mode != after->mode || after->mode == FileMode::symlink ||
        holds_symlink(head_files, wanted_path))
      return std::nullopt;
    if (before == after) continue;
    if (after->mode != FileMode::directory) {
      changed.push_back(git::changed_path(wanted_path, before->mode, after->mode));
      continue;
    }
    for (ChangedPath& path : git::diff_trees(repository, before->id, after->id)) {
      if (path.is_symlink) return std::nullopt;
      path.path = join_path(wanted_path, path.path);
      changed.push_back(std::move(path));
    }
  }
  git::sort_and_unite(changed);
  return changed;
}

}  // namespace ciplan::app
