#include "ecosystems/source_tree.h"

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace ciplan::ecosystems {

SourceTree::SourceTree(std::vector<std::string> paths, Reader reader)
    : paths_(std::move(paths)), reader_(std::move(reader)) {
  if (!std::ranges::is_sorted(paths_)) std::ranges::sort(paths_);
}

std::span<const std::string> SourceTree::below(std::string_view directory) const {
  return starting_with(directory.empty() ? "" : concat(directory, '/'));
}

std::span<const std::string> SourceTree::starting_with(std::string_view prefix) const {
  const auto first = std::ranges::lower_bound(paths_, prefix, std::less<>());
  return {first,
          std::partition_point(first, paths_.end(), [&](const std::string& path) { return path.starts_with(prefix); })};
}

bool SourceTree::has(std::string_view path) const { return std::ranges::binary_search(paths_, path, std::less<>()); }

SourceFile SourceTree::read(const std::string& path) const { return {path, decode_text(reader_(path))}; }

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace ciplan::ecosystems
