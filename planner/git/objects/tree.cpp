#include "git/objects/tree.h"

#include "git/objects/tree_reader.h"
#include "support/text.h"

namespace ciplan::git {

std::optional<TreeEntry> find_entry(const Repository& repository, const ObjectId& tree, std::string_view path) {
  TreeEntry entry = {FileMode::directory, tree};
  if (path.empty()) return entry;
  TreeReader reader(repository);
  for (const std::string_view name : split(path, '/')) {
    if (entry.mode != FileMode::directory) return std::nullopt;
    TreeCursor cursor = reader.open(entry.id);
    while (!cursor.done() && cursor.name() != name) cursor.advance();
    if (cursor.done()) return std::nullopt;
    entry = cursor.entry();
  }
  return entry;
}

void walk_files(const Repository& repository, const ObjectId& tree,
                const std::function<void(const TrackedFile&)>& visit) {
  TreeReader(repository).walk(tree, "", {visit});
}

}  // namespace ciplan::git
