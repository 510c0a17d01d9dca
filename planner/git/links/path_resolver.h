// Following a path one name at a time, as the kernel does, and noting each path passed. Private to this folder.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "git/links/link_source.h"
#include "git/objects/budget.h"

namespace ciplan::git {

using PathId = uint32_t;

// The paths met so far, present or not, as a tree of numbers.
class PathTable {
 public:
  static constexpr PathId top = 0;

  struct Node {
    PathId parent;
    std::optional<TreeEntry> entry;
    std::string path;  // Kept only if there is an entry.

    [[nodiscard]] bool is(FileMode mode) const { return entry && entry->mode == mode; }
  };

  explicit PathTable(const TreeEntry& top_entry) : nodes_{{top, top_entry, ""}} {}

  [[nodiscard]] PathId size() const { return static_cast<PathId>(nodes_.size()); }
  [[nodiscard]] const Node& operator[](PathId id) const { return nodes_[id]; }
  [[nodiscard]] std::optional<PathId> find(PathId parent, std::string_view name) const;
  PathId add(PathId parent, std::string_view name, const std::optional<TreeEntry>& entry);

 private:
  std::deque<Node> nodes_;  // References to nodes stay valid as it grows.
  std::unordered_map<std::string, PathId> children_;
  PathBudget budget_ = {max_link_paths, max_kept_bytes, "paths that symlinks lead through"};
};

// Past a name that is absent or no directory, a route goes on by the text alone. So it depends only on the
// links that it passes, and it holds every path whose creation would mend it.
struct Route {
  std::vector<PathId> passed;
  std::optional<PathId> end;         // Nothing if it loops, leaves the repository or cannot be read.
  std::optional<PathId> unreadable;  // The link at which it stopped, whose text has not been fetched.
  bool is_broken = false;            // The kernel would not have reached `end`.
};

// Each link that the route passes, then the file at its end. Empty if it ends at no file.
std::vector<std::string> way_to_file(const Route& route, const PathTable& paths);

class PathResolver {
 public:
  PathResolver(LinkSource& source, PathTable& paths) : source_(source), paths_(paths) {}

  // The path itself, with no links followed.
  PathId locate(std::string_view path);

  Route follow_path(std::string_view path);
  Route follow_link(PathId link);

 private:
  PathId child(PathId parent, std::string_view name);
  Route follow(PathId start, std::optional<std::string_view> text);

  LinkSource& source_;
  PathTable& paths_;
  size_t steps_ = 0;
};

}  // namespace ciplan::git
