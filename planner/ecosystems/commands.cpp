#include "ecosystems/commands.h"

#include <algorithm>
#include <cctype>

#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {

bool CommandContext::root_has(std::string_view name) const { return tree.has(path_in_root(name)); }

std::string CommandContext::path_in_root(std::string_view name) const { return join_path(root().directory, name); }

std::vector<std::string_view> CommandContext::package_files(const Glob& glob) const {
  const auto is_in_inner_root = [&](std::string_view path) {
    for (; path.size() > manifest.directory.size(); path = parent_directory(path)) {
      if (std::ranges::binary_search(inner_roots, path)) return true;
    }
    return false;
  };
  std::vector<std::string_view> found;
  for (const ListedFile& file : tree.below(manifest.directory)) {
    const std::string_view below = path_below(file.path, manifest.directory);
    if (!is_in_inner_root(file.path) && glob.matches(below) && !is_installed(below)) found.push_back(below);
  }
  return found;
}

std::string path_argument(std::string_view directory, std::string_view path) {
  std::string up;
  for (; !is_within(path, directory); directory = parent_directory(directory)) up += up.empty() ? ".." : "/..";
  const std::string_view down = path_below(path, directory);
  return concat(up.empty() ? "." : up, down.empty() ? "" : "/", down);
}

bool is_plain_path(std::string_view path) {
  return std::ranges::all_of(path, [](char byte) {
    return std::isalnum(static_cast<uint8_t>(byte)) != 0 ||
           std::string_view("./_-@").find(byte) != std::string_view::npos;
  });
}

}  // namespace ciplan::ecosystems
