#include "git/objects/tree.h"

#include <utility>

#include "git/objects/tree_reader.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

// Old versions of git wrote modes such as 100664. Like git, this keeps the type and the owner's x bit.
FileMode canonical_mode(uint32_t mode) {
  switch (mode & 0170000U) {
    case 0100000U:
      return (mode & 0100U) != 0 ? FileMode::executable : FileMode::file;
    case 0040000U:
      return FileMode::directory;
    case 0120000U:
      return FileMode::symlink;
    default:
      return FileMode::submodule;
  }
}

}  // namespace

TreeCursor::TreeCursor(const ObjectId& id, std::shared_ptr<const Object> tree)
    : id_(id), tree_(std::move(tree)), rest_(tree_->bytes()) {
  advance();
}

// An entry is an octal mode, a space, the name, a zero byte and the id.
void TreeCursor::advance() {
  name_ = {};
  if (rest_.empty()) return;
  uint32_t mode = 0;
  size_t digits = 0;
  for (; digits < rest_.size() && rest_[digits] >= '0' && rest_[digits] <= '7'; ++digits) {
    mode = (mode << 3U) | static_cast<uint32_t>(rest_[digits] - '0');
  }
  const size_t name_end = rest_.find('\0', digits);
  if (digits == 0 || name_end == std::string_view::npos || rest_[digits] != ' ' || name_end == digits + 1 ||
      rest_.size() - name_end <= sizeof(ObjectId)) {
    throw_damaged(concat("tree ", id_.hex(), " is malformed"));
  }
  name_ = rest_.substr(digits + 1, name_end - digits - 1);
  entry_.mode = canonical_mode(mode);
  entry_.id = id_at_start(rest_.substr(name_end + 1));
  rest_.remove_prefix(name_end + 1 + sizeof(ObjectId));
}

TreeCursor TreeReader::open(const ObjectId& tree, size_t depth) {
  if (depth > max_tree_depth) throw_over_limit(max_tree_depth, "levels of directories");
  if (++opened_ > max_walked_directories) throw_over_limit(max_walked_directories, "directories in one commit");
  const auto [kept, is_first_use] = seen_.try_emplace(tree);
  if (kept->second) return {tree, kept->second};
  auto object = std::make_shared<const Object>(Object::read(repository_, tree, GIT_OBJECT_TREE));
  if (!is_first_use) kept->second = object;
  return {tree, std::move(object)};
}

void TreeReader::walk(const ObjectId& tree, std::string_view directory, const Walk& how) {
  std::string path(directory);
  walk_below(tree, path, 0, how);
}

void TreeReader::walk_below(const ObjectId& tree, std::string& path, size_t depth, const Walk& how) {
  if (how.enter && !how.enter(path)) return;
  if (!path.empty()) path += '/';
  const size_t prefix = path.size();
  for (TreeCursor cursor = open(tree, depth); !cursor.done(); cursor.advance()) {
    const TreeEntry& entry = cursor.entry();
    count_path(prefix + cursor.name().size());
    if (how.links_only && !cursor.is_directory() && entry.mode != FileMode::symlink) continue;
    path.resize(prefix);
    path += cursor.name();
    if (cursor.is_directory()) {
      walk_below(entry.id, path, depth + 1, how);
    } else {
      how.visit({path, entry.mode, entry.id});
    }
  }
}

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
