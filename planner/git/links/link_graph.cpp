#include "git/links/link_graph.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "support/text.h"

namespace ciplan::git {
namespace {

// Finds the wanted links, then those below each directory that a link leads to.
class LinkSearch {
 public:
  LinkSearch(LinkSource& source, PathTable& paths, const GlobList* where)
      : source_(source), paths_(paths), resolver_(source, paths), where_(where) {}

  void add_if_wanted(const TrackedFile& link) {
    if (is_wanted(link.path)) add(link);
  }

  void find_wanted() {
    if (where_ != nullptr && where_->empty()) return;
    source_.find_links(
        "", source_.top(),
        [&](std::string_view directory) { return where_ == nullptr || where_->may_match_below(directory); },
        [&](const TrackedFile& link) { add_if_wanted(link); });
  }

  std::vector<LinkGraph::Link> follow_all() {
    size_t next = 0;
    while (next < links_.size()) {  // The list grows meanwhile.
      LinkGraph::Link& link = links_[next++];
      link.route = resolver_.follow_link(link.path);
      const std::optional<PathId> end = link.route.end;
      if (where_ != nullptr && end && paths_[*end].is(FileMode::directory)) find_below(*end);
    }
    return std::move(links_);
  }

 private:
  [[nodiscard]] bool is_wanted(std::string_view path) const { return where_ == nullptr || where_->matches(path); }

  void add(const TrackedFile& link) {
    const PathId path = resolver_.locate(link.path);
    if (added_.insert(path).second) links_.push_back({path, is_wanted(link.path)});
  }

  void find_below(PathId directory) {
    for (PathId above = directory;; above = paths_[above].parent) {
      if (searched_.contains(paths_[above].path)) return;
      if (above == PathTable::top) break;
    }
    const PathTable::Node& node = paths_[directory];
    source_.find_links(
        node.path, *node.entry, [&](std::string_view below) { return !searched_.contains(below); },
        [&](const TrackedFile& link) { add(link); });
    searched_.insert(node.path);
  }

  LinkSource& source_;
  PathTable& paths_;
  PathResolver resolver_;
  const GlobList* where_;
  std::vector<LinkGraph::Link> links_;
  std::unordered_set<PathId> added_;
  std::unordered_set<std::string_view> searched_;  // Directories whose links are all known.
};

void hash_entry(Sha256& hash, const PathTable::Node& node) {
  hash.text(node.path).number(static_cast<uint32_t>(node.entry->mode)).bytes(node.entry->id.bytes);
}

// Passes each cause on to the nodes that lead to it, nearest first.
void spread_causes(const Graph& reversed, std::vector<size_t>& causes, bool unknown) {
  std::vector<uint32_t> reached;
  for (uint32_t node = 0; node < reversed.size(); ++node) {
    if (unknown ? causes[node] == LinkGraph::unknown_cause : causes[node] < LinkGraph::unknown_cause) {
      reached.push_back(node);
    }
  }
  for (size_t next = 0; next < reached.size(); ++next) {
    const size_t cause = causes[reached[next]];
    for (const uint32_t node : reversed.targets(reached[next])) {
      if (causes[node] < LinkGraph::unknown_cause || causes[node] == cause) continue;
      causes[node] = cause;
      reached.push_back(node);
    }
  }
}

}  // namespace

LinkGraph::LinkGraph(LinkSource& source, const GlobList* where, const std::vector<TrackedFile>* known)
    : paths_(source.top()) {
  LinkSearch search(source, paths_, where);
  if (known == nullptr) {
    search.find_wanted();
  } else {
    for (const TrackedFile& link : *known) search.add_if_wanted(link);
  }
  links_ = search.follow_all();
  connect();
}

void LinkGraph::connect() {
  const auto path_of = [&](PathId id) -> const std::string& { return paths_[id].path; };
  std::ranges::sort(links_, {}, [&](const Link& link) -> const std::string& { return path_of(link.path); });

  std::vector<PathId> members;
  members.reserve(links_.size());
  std::vector<bool> holds_links(paths_.size());
  for (const Link& link : links_) members.push_back(link.path);
  for (const Link& link : links_) {
    for (PathId above = paths_[link.path].parent; !holds_links[above]; above = paths_[above].parent) {
      holds_links[above] = true;
      members.push_back(above);
    }
  }
  std::ranges::sort(std::span(members).subspan(links_.size()), {}, path_of);

  node_count_ = members.size();
  std::vector<uint32_t> node_of(paths_.size());
  for (uint32_t node = 0; node < node_count_; ++node) node_of[members[node]] = node;
  for (uint32_t node = 0; node < node_count_; ++node) {
    if (members[node] != PathTable::top) edges_.push_back({node_of[paths_[members[node]].parent], node});
    const std::optional<PathId> end = node < links_.size() ? links_[node].route.end : std::nullopt;
    if (end && holds_links[*end]) edges_.push_back({node, node_of[*end]});
  }
}

std::vector<size_t> LinkGraph::find_causes(const ChangedPaths& changed) const {
  std::vector<size_t> changed_at(paths_.size(), no_cause);
  std::vector<size_t> changed_below(paths_.size(), no_cause);
  for (size_t index = 0; index < changed.size(); ++index) {
    std::optional<PathId> at = PathTable::top;
    for (const std::string_view name : split(changed[index].path, '/')) {
      changed_below[*at] = std::min(changed_below[*at], index);
      at = paths_.find(*at, name);
      if (!at) break;
    }
    if (at) changed_at[*at] = index;
  }

  std::vector<size_t> causes(node_count_, no_cause);
  for (size_t node = 0; node < links_.size(); ++node) {
    const Route& route = links_[node].route;
    size_t& cause = causes[node];
    for (const PathId passed : route.passed) cause = std::min(cause, changed_at[passed]);
    if (cause == no_cause && route.end) cause = changed_below[*route.end];
    if (cause == no_cause && route.unreadable && !changed.empty()) cause = unknown_cause;
  }

  std::vector<Graph::Edge> backwards = edges_;
  for (Graph::Edge& edge : backwards) std::swap(edge.from, edge.to);
  const Graph reversed(node_count_, backwards);
  spread_causes(reversed, causes, false);
  spread_causes(reversed, causes, true);
  causes.resize(links_.size());
  return causes;
}

std::vector<Digest> LinkGraph::digests() const {
  std::vector<Digest> own(node_count_);
  for (size_t node = 0; node < links_.size(); ++node) {
    const Route& route = links_[node].route;
    Sha256 hash;
    for (const PathId passed : route.passed) {
      if (paths_[passed].entry && !paths_[passed].is(FileMode::directory)) hash_entry(hash, paths_[passed]);
    }
    if (route.end && paths_[*route.end].is(FileMode::directory)) hash_entry(hash, paths_[*route.end]);
    if (route.unreadable) hash_entry(hash, paths_[PathTable::top]);
    own[node] = hash.digest();
  }
  std::vector<Digest> reachable = digest_reachable(Graph(node_count_, edges_), own);
  reachable.resize(links_.size());
  return reachable;
}

}  // namespace ciplan::git
