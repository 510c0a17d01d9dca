// Where symlinks are followed: in a commit, or in the work tree. Private to this folder.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "git/objects/tree_reader.h"

namespace ciplan::git {

// Each function is given a path, and the entry that this source has there.
class LinkSource {
 public:
  virtual ~LinkSource() = default;

  [[nodiscard]] virtual TreeEntry top() const = 0;
  virtual std::optional<TreeEntry> find_child(std::string_view directory, const TreeEntry& entry,
                                              std::string_view name) = 0;

  // Nothing if it has not been fetched. The view lasts as long as the source.
  virtual std::optional<std::string_view> read_target(std::string_view link, const TreeEntry& entry) = 0;

  // Visits what is below a directory. It need not leave out a directory that `enter` refuses.
  virtual void walk(std::string_view directory, const TreeEntry& entry, const TreeReader::Walk& how) = 0;
};

std::unique_ptr<LinkSource> links_in_tree(const Repository& repository, const ObjectId& tree);

// Ids are those of the index, and directories have none.
std::unique_ptr<LinkSource> links_in_work_tree(const Repository& repository);

}  // namespace ciplan::git
