// All that this folder knows of a repository: its paths, and a way to read one.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace ciplan::ecosystems {

class SourceTree {
 public:
  // Gives the bytes of a listed path, or throws an Error.
  using Reader = std::function<std::string(const std::string& path)>;

  SourceTree(std::vector<std::string> paths, Reader reader);

  // Sorted.
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }
  [[nodiscard]] std::span<const std::string> below(std::string_view directory) const;
  [[nodiscard]] std::span<const std::string> starting_with(std::string_view prefix) const;
  [[nodiscard]] bool has(std::string_view path) const;

  [[nodiscard]] SourceFile read(const std::string& path) const;

 private:
  std::vector<std::string> paths_;
  Reader reader_;
};

std::string_view file_name(std::string_view path);

}  // namespace ciplan::ecosystems
