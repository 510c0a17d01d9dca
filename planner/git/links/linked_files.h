// The files behind a link to a directory, by the paths that they have through the link. Private to this folder.
//
// How it works. With `l` leading to `d`, the file `d/f` is also `l/f`. A link below `d` is seen in the same way, and
// opened in turn, unless it leads to a directory that is already open: so `find -L` ends loops too. Where the files
// cannot be known, in a submodule, behind unfetched text or past the budget, the link is given as a submodule, which
// stands for anything below it.
//
// The law: within the budget, `add_changed` on both sides of a diff gives a path exactly when what `list` gives for it
// differs. A file changes with its real path, and with any link on the way to it, so its id here covers those links.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "git/links/link_graph.h"

namespace ciplan::git {

class LinkedFiles {
 public:
  using Visit = std::function<void(const TrackedFile&)>;

  explicit LinkedFiles(const LinkGraph& graph) : graph_(graph) {}

  // All that is behind the wanted links. `digests` are the graph's.
  void list(std::span<const Digest> digests, const Visit& visit);

  // Appends what the change, which is sorted, changes behind the wanted links.
  void add_changed(const ChangedPaths& changed, const LinkGraph::Causes& causes, ChangedPaths& added);

 private:
  struct Change {
    const ChangedPaths& paths;
    const LinkGraph::Causes& causes;
    ChangedPaths& added;

    void add(std::string_view path, FileMode mode, size_t cause) const;
  };

  // `link` is an index of the graph's links, and `seen_as` the path by which it was reached.
  void list_behind(size_t link, const std::string& seen_as, Sha256 way, const Visit& visit);
  void add_changed_behind(size_t link, const std::string& seen_as, const Change& change);

  [[nodiscard]] bool can_open(PathId directory) const;
  [[nodiscard]] bool is_spent() const { return paths_ > max_linked_paths || bytes_ > max_kept_bytes; }
  bool spend(size_t path_bytes);

  const LinkGraph& graph_;
  std::span<const Digest> digests_;
  std::vector<PathId> open_;
  size_t paths_ = 0;
  size_t bytes_ = 0;
};

}  // namespace ciplan::git
