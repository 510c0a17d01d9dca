// Reading tree objects in place, with no allocation for an entry. Private to this folder.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "git/objects/budget.h"
#include "git/objects/objects.h"
#include "git/objects/tree.h"

namespace ciplan::git {

// Steps through one tree, in git's order. A malformed entry is an Error.
class TreeCursor {
 public:
  TreeCursor() = default;  // Of the empty tree.
  TreeCursor(const ObjectId& id, std::shared_ptr<const Object> tree);

  [[nodiscard]] bool done() const { return name_.empty(); }
  void advance();

  // The view lasts as long as the cursor.
  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] const TreeEntry& entry() const { return entry_; }
  [[nodiscard]] bool is_directory() const { return entry_.mode == FileMode::directory; }

 private:
  ObjectId id_;
  std::shared_ptr<const Object> tree_;
  std::string_view rest_;
  std::string_view name_;
  TreeEntry entry_ = {};
};

// Opens the trees of one walk, and holds it to the limits of budget.h.
class TreeReader {
 public:
  explicit TreeReader(const Repository& repository) : repository_(repository) {}

  TreeCursor open(const ObjectId& tree, size_t depth = 0);
  void count_path(size_t bytes) { budget_.spend(bytes); }

  struct Walk {
    std::function<void(const TrackedFile&)> visit;
    std::function<bool(std::string_view directory)> enter = {};  // Unset: every directory.
    bool links_only = false;
  };

  // Visits the files below a tree, which is at the path `directory`.
  void walk(const ObjectId& tree, std::string_view directory, const Walk& how);

 private:
  void walk_below(const ObjectId& tree, std::string& path, size_t depth, const Walk& how);

  const Repository& repository_;
  // A tree is kept from its second use on: repeats cost no reading, and the usual walk holds no memory.
  std::unordered_map<ObjectId, std::shared_ptr<const Object>, HashObjectId> seen_;
  size_t opened_ = 0;
  PathBudget budget_ = {max_walked_paths, max_walked_bytes, "paths in one commit"};
};

}  // namespace ciplan::git
