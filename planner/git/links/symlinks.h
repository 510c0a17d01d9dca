// A symlink counts as changed when what it leads to changed: through chains, and through directories.
// Wherever a function takes `where`, it says which links are looked for; null means all.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "git/repository.h"
#include "support/change.h"
#include "support/glob.h"

namespace ciplan::git {

struct FileAtPath {
  std::string content;
  std::vector<std::string> paths;  // Each link passed, then the file that was read.
};

// Follows links, also to directories. Nothing if the path does not lead to a file in this tree.
std::optional<FileAtPath> read_file_at(const Repository& repository, const ObjectId& tree, std::string_view path);

class LinkGraph;

// The links of the head. It keeps no reference to the repository or to `where`.
class Symlinks {
 public:
  Symlinks() = default;  // None.

  static Symlinks find(const Repository& repository, const ObjectId& tree, const GlobList* where);

  // The links as they are on disk, staged or not.
  static Symlinks find_in_work_tree(const Repository& repository, const GlobList* where);

  // Adds the links that lead to a changed path, and sorts the list. `through` is that path, or empty for a
  // link that is added only because it, or one that it leads to, is unreadable.
  void add_changed(ChangedPaths& changed) const;

  struct Unreadable {
    std::string path;
    ObjectId blob;
  };

  // Links whose text has not been fetched, sorted. They could lead anywhere, so any change changes them.
  [[nodiscard]] const std::vector<Unreadable>& unreadable() const { return unreadable_; }

 private:
  explicit Symlinks(std::shared_ptr<const LinkGraph> graph);

  std::shared_ptr<const LinkGraph> graph_;
  std::vector<Unreadable> unreadable_;
};

// As `walk_files`, but the symlinks come last, and those in `where` have `leads_to`. For a link that is the
// same in two commits, that differs exactly when `add_changed` adds the link to their diff.
void walk_files_and_targets(const Repository& repository, const ObjectId& tree, const GlobList* where,
                            const std::function<void(const TrackedFile&)>& visit);

}  // namespace ciplan::git
