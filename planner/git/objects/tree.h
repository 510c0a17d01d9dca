// The files of a commit. Walks are held to the limits of budget.h.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "git/repository.h"
#include "support/change.h"

namespace ciplan::git {

struct TreeEntry {
  FileMode mode;
  ObjectId id;

  friend bool operator==(const TreeEntry&, const TreeEntry&) = default;
};

// No links are followed. The path "" is the tree itself.
std::optional<TreeEntry> find_entry(const Repository& repository, const ObjectId& tree, std::string_view path);

// Everything but directories, sorted by path.
void walk_files(const Repository& repository, const ObjectId& tree,
                const std::function<void(const TrackedFile&)>& visit);

}  // namespace ciplan::git
