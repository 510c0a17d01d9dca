// Symlinks, their routes, and which links lie below the directories that others lead to. Private to this folder.
//
// How it works. The wanted links are found and followed, then those below each directory that one leads to. Links and
// the directories that hold them make a graph: a link leads to a directory, and a directory to what it holds. A changed
// path is a cause for the links whose route passes it or ends above it, and causes then flow backwards along the edges.
// Digests flow the same way, so loops need no special case and no link is followed twice.
//
// The law: for a link that is the same in two commits, `find_causes` gives it a cause exactly when its
// `digests` differ. Both look at the paths that its route passes, at all that is below the route's end,
// and in turn at the links there.
#pragma once

#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "git/links/path_resolver.h"
#include "support/glob.h"
#include "support/graph.h"

namespace ciplan::git {

class LinkGraph {
 public:
  struct Symlink {
    PathId path;
    bool is_wanted;  // Otherwise it is followed only because it is below a linked directory.
    Route route = {};
  };

  // Searches the source for the links that `where` matches (null: all), unless `known` lists every path that may be
  // one.
  LinkGraph(std::unique_ptr<LinkSource> source, const GlobList* where, const std::vector<std::string>* known = nullptr);

  [[nodiscard]] LinkSource& source() const { return *source_; }
  [[nodiscard]] const PathTable& paths() const { return paths_; }

  // Sorted by path. The functions below number the links in this order.
  [[nodiscard]] const std::vector<Symlink>& links() const { return links_; }
  [[nodiscard]] const std::string& path_of(size_t link) const { return paths_[links_[link].path].path; }
  [[nodiscard]] std::optional<size_t> find(std::string_view path) const;
  [[nodiscard]] std::pair<size_t, size_t> links_below(std::string_view directory) const;  // The first, and the end.

  // A cause is the index of a changed path, or one of these.
  static constexpr size_t no_cause = std::numeric_limits<size_t>::max();
  static constexpr size_t unknown_cause = no_cause - 1;  // It leads to a link that cannot be read.

  struct PathChanges {
    size_t at = no_cause;
    size_t first_below = no_cause;
    size_t end_below = 0;
    size_t prefix_size = 0;  // Of each path below, up to the part that is below.
  };

  struct Causes {
    std::vector<PathChanges> of_path;
    std::vector<size_t> of_link;  // What it leads to. A change of the link itself is in `of_path`.
  };

  // The paths are sorted.
  [[nodiscard]] Causes find_causes(const ChangedPaths& changed) const;

  [[nodiscard]] std::vector<Digest> digests() const;

 private:
  void connect();
  [[nodiscard]] size_t first_link_from(std::string_view path) const;

  std::unique_ptr<LinkSource> source_;
  PathTable paths_;
  std::vector<Symlink> links_;
  // The nodes are the links, then the directories that hold any, each sorted by path: digests must not
  // depend on the order of discovery.
  size_t node_count_ = 0;
  std::vector<Graph::Edge> edges_;
};

inline std::string_view as_text(const Digest& digest) {
  return {reinterpret_cast<const char*>(digest.data()), digest.size()};
}

}  // namespace ciplan::git
