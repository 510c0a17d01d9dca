// Symlinks, their routes, and which links lie below the directories that others lead to. Private to this folder.
//
// The law: for a link that is the same in two commits, `find_causes` gives it a cause exactly when its
// `digests` differ. Both look at the paths that its route passes, at all that is below the route's end,
// and in turn at the links there.
#pragma once

#include <limits>
#include <vector>

#include "git/links/path_resolver.h"
#include "support/glob.h"
#include "support/graph.h"

namespace ciplan::git {

class LinkGraph {
 public:
  struct Link {
    PathId path;
    bool is_wanted;  // Otherwise it is followed only because it is below a linked directory.
    Route route = {};
  };

  // Searches the source for the links that `where` matches (null: all), unless `known` lists every link.
  LinkGraph(LinkSource& source, const GlobList* where, const std::vector<TrackedFile>* known = nullptr);

  [[nodiscard]] const PathTable& paths() const { return paths_; }

  // Sorted by path. The two functions below answer in this order.
  [[nodiscard]] const std::vector<Link>& links() const { return links_; }

  // The index of a changed path that the link leads to, or one of these.
  static constexpr size_t no_cause = std::numeric_limits<size_t>::max();
  static constexpr size_t unknown_cause = no_cause - 1;  // It leads to a link that cannot be read.
  [[nodiscard]] std::vector<size_t> find_causes(const ChangedPaths& changed) const;

  [[nodiscard]] std::vector<Digest> digests() const;

 private:
  void connect();

  PathTable paths_;
  std::vector<Link> links_;
  // The nodes are the links, then the directories that hold any, each sorted by path: digests must not
  // depend on the order of discovery. A link leads to a directory, and a directory to what it holds.
  size_t node_count_ = 0;
  std::vector<Graph::Edge> edges_;
};

}  // namespace ciplan::git
