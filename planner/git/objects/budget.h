// A few small objects can describe billions of paths. Past these limits a repository is refused.
#pragma once

#include <cstddef>
#include <string_view>

namespace ciplan::git {

constexpr size_t max_tree_depth = 2048;
constexpr size_t max_walked_paths = 10'000'000;  // Files and directories met in one walk.
constexpr size_t max_walked_directories = 2'000'000;
constexpr size_t max_walked_bytes = size_t{1} << 30U;
constexpr size_t max_changed_paths = 4'000'000;
constexpr size_t max_link_paths = 1'000'000;  // Symlinks, and the distinct paths that they lead through.
constexpr size_t max_link_steps = 10'000'000;
constexpr size_t max_kept_bytes = size_t{256} << 20U;  // Of changed paths, and again of the paths of links.

// Paths seen through linked directories. Past this nothing is refused: a link then stands for anything below it.
constexpr size_t max_linked_paths = 1'000'000;

// As in Linux. A link that passes one of these leads nowhere.
constexpr size_t max_link_hops = 40;
constexpr size_t max_link_target_bytes = 4096;

// An Error that says "the repository has more than LIMIT WHAT".
[[noreturn]] void throw_over_limit(size_t limit, std::string_view what);

// Counts paths, and throws when there are too many or they are too long in all.
class PathBudget {
 public:
  PathBudget(size_t paths, size_t bytes, std::string_view what) : max_paths_(paths), max_bytes_(bytes), what_(what) {}

  void spend(size_t path_bytes) {
    bytes_ += path_bytes;
    if (++paths_ > max_paths_ || bytes_ > max_bytes_) refuse();
  }

 private:
  [[noreturn]] void refuse() const;

  size_t max_paths_;
  size_t max_bytes_;
  std::string_view what_;
  size_t paths_ = 0;
  size_t bytes_ = 0;
};

}  // namespace ciplan::git
