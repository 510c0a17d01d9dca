// The format is that of gitformat-index(5). libgit2 reads the same records, but does not expose the trees.
#include "git/links/link_free_trees.h"

#include <charconv>
#include <vector>

#include "git/objects/sha1.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

using Directories = std::unordered_set<std::string_view>;

uint32_t big_endian(std::string_view bytes) {
  uint32_t number = 0;
  for (const char byte : bytes) number = (number << 8U) | static_cast<uint8_t>(byte);
  return number;
}

// Takes the entries off the front, and notes each directory above a link.
bool take_entries(std::string_view& rest, uint32_t count, Directories& with_links) {
  constexpr size_t mode_at = 24;
  constexpr size_t flags_at = 60;
  constexpr uint32_t has_more_flags = 0x4000;
  for (; count > 0; --count) {
    if (rest.size() < flags_at + 2) return false;
    const size_t path_at = flags_at + ((big_endian(rest.substr(flags_at, 2)) & has_more_flags) != 0 ? 4 : 2);
    const size_t path_end = rest.find('\0', path_at);
    const size_t padded_size = (path_end + 8) & ~size_t{7};
    if (path_end == std::string_view::npos || padded_size > rest.size()) return false;
    if ((big_endian(rest.substr(mode_at, 4)) & 0170000U) == static_cast<uint32_t>(FileMode::symlink)) {
      std::string_view above = parent_directory(rest.substr(path_at, path_end - path_at));
      while (with_links.insert(above).second) above = parent_directory(above);
    }
    rest.remove_prefix(padded_size);
  }
  return true;
}

// A record is "NAME\0ENTRIES SUBTREES\n" and an id, and its subtrees follow it. One that is out of date has -1 entries
// and no id.
TreeSet read_tree_records(std::string_view rest, const Directories& with_links) {
  struct Parent {
    size_t path_size;
    uint32_t subtrees_left;
  };
  TreeSet trees;
  std::string path;
  std::vector<Parent> parents = {{0, 1}};
  while (!rest.empty()) {
    while (!parents.empty() && parents.back().subtrees_left == 0) parents.pop_back();
    const size_t name_end = rest.find('\0');
    const size_t space = rest.find(' ', name_end);
    const size_t line_end = rest.find('\n', space);
    if (parents.empty() || line_end == std::string_view::npos) return {};
    --parents.back().subtrees_left;
    path.resize(parents.back().path_size);
    path.append(path.empty() ? "" : "/").append(rest.substr(0, name_end));
    parents.push_back({path.size(), 0});
    if (std::from_chars(&rest[space + 1], &rest[line_end], parents.back().subtrees_left).ec != std::errc()) return {};
    const bool has_id = rest[name_end + 1] != '-';
    rest.remove_prefix(line_end + 1);
    if (!has_id) continue;
    if (rest.size() < sizeof(ObjectId)) return {};
    if (!with_links.contains(path)) trees.insert(id_at_start(rest));
    rest.remove_prefix(sizeof(ObjectId));
  }
  return trees;
}

}  // namespace

TreeSet parse_link_free_trees(std::string_view index) {
  constexpr size_t header_size = 12;
  if (index.size() < header_size + sizeof(ObjectId) || !index.starts_with("DIRC")) return {};
  const uint32_t version = big_endian(index.substr(4, 4));
  std::string_view rest = index.substr(0, index.size() - sizeof(ObjectId));
  if ((version != 2 && version != 3) || sha1({rest}) != id_at_start(index.substr(rest.size()))) return {};
  rest.remove_prefix(header_size);
  Directories with_links;
  if (!take_entries(rest, big_endian(index.substr(8, 4)), with_links)) return {};
  std::string_view tree_records;
  while (!rest.empty()) {
    // An extension that starts with no capital changes what the entries mean, as in a split or a sparse index.
    if (rest.size() < 8 || rest[0] < 'A' || rest[0] > 'Z') return {};
    const std::string_view content = rest.substr(8, big_endian(rest.substr(4, 4)));
    if (rest.starts_with("TREE")) tree_records = content;
    rest.remove_prefix(8 + content.size());
  }
  return read_tree_records(tree_records, with_links);
}

const TreeSet& link_free_trees(const Repository& repository) {
  const Repository::Handles& handles = repository.handles();
  if (handles.link_free_trees) return *handles.link_free_trees;
  try {
    const std::string file = concat(git_repository_path(handles.repository.get()), "index");
    return handles.link_free_trees.emplace(parse_link_free_trees(read_file_if_present(file).value_or("")));
  } catch (const Error&) {
    return handles.link_free_trees.emplace();
  }
}

}  // namespace ciplan::git
