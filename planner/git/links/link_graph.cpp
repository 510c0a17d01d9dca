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

  void add_if_wanted(std::string_view path) {
    if (is_wanted(path)) add(path);
  }

  void find_wanted() {
    source_.walk("", source_.top(),
                 {.visit = [&](const TrackedFile& link) { add_if_wanted(link.path); },
                  .enter = [&](std::string_view below) { return where_ == nullptr || where_->may_match_below(below); },
                  .links_only = true});
  }

  std::vector<LinkGraph::Symlink> follow_all() {
    size_t next = 0;
    while (next < links_.size()) {  // The list grows meanwhile.
      LinkGraph::Symlink& link = links_[next++];
      link.route = resolver_.follow_link(link.path);
      const std::optional<PathId> end = link.route.end;
      if (where_ != nullptr && end && paths_[*end].is(FileMode::directory)) find_below(*end);
    }
    return std::move(links_);
  }

 private:
  [[nodiscard]] bool is_wanted(std::string_view path) const { return where_ == nullptr || where_->matches(path); }

  void add(std::string_view path) {
    const PathId id = resolver_.locate(path);
    if (paths_[id].is(FileMode::symlink) && added_.insert(id).second) links_.push_back({id, is_wanted(path)});
  }

  void find_below(PathId directory) {
    for (PathId above = directory;; above = paths_[above].parent) {
      if (searched_.contains(paths_[above].path)) return;
      if (above == PathTable::top) break;
    }
    const PathTable::Node& node = paths_[directory];
    source_.walk(node.path, *node.entry,
                 {.visit = [&](const TrackedFile& link) { add(link.path); },
                  .enter = [&](std::string_view below) { return !searched_.contains(below); },
                  .links_only = true});
    searched_.insert(node.path);
  }

  LinkSource& source_;
  PathTable& paths_;
  PathResolver resolver_;
  const GlobList* where_;
  std::vector<LinkGraph::Symlink> links_;
  std::unordered_set<PathId> added_;
  std::unordered_set<std::string_view> searched_;  // Directories whose links are all known.
};

void hash_entry(Sha256& hash, const PathTable::Node& node) {
  hash.text(node.path).number(static_cast<uint32_t>(node.entry->mode)).bytes(node.entry->id.bytes);
}

// Passes each cause on to the nodes that lead to it, nearest first.
void pass_causes_back(const Graph& reversed, std::vector<size_t>& causes, bool unknown) {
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

LinkGraph::LinkGraph(std::unique_ptr<LinkSource> source, const GlobList* where, const std::vector<std::string>* known)
    : source_(std::move(source)), paths_(source_->top()) {
  LinkSearch search(*source_, paths_, where);
  if (known == nullptr) {
    search.find_wanted();
  } else {
    for (const std::string& link : *known) search.add_if_wanted(link);
  }
  links_ = search.follow_all();
  connect();
}

void LinkGraph::connect() {
  const auto text_of = [&](PathId id) -> const std::string& { return paths_[id].path; };
  std::ranges::sort(links_, {}, [&](const Symlink& link) -> const std::string& { return text_of(link.path); });

  std::vector<PathId> members;
  members.reserve(links_.size());
  std::vector<bool> holds_links(paths_.size());
  for (const Symlink& link : links_) members.push_back(link.path);
  for (const Symlink& link : links_) {
    for (PathId above = paths_[link.path].parent; !holds_links[above]; above = paths_[above].parent) {
      holds_links[above] = true;
      members.push_back(above);
    }
  }
  std::ranges::sort(std::span(members).subspan(links_.size()), {}, text_of);

  node_count_ = members.size();
  std::vector<uint32_t> node_of(paths_.size());
  for (uint32_t node = 0; node < node_count_; ++node) node_of[members[node]] = node;
  for (uint32_t node = 0; node < node_count_; ++node) {
    if (members[node] != PathTable::top) edges_.push_back({node_of[paths_[members[node]].parent], node});
    const std::optional<PathId> end = node < links_.size() ? links_[node].route.end : std::nullopt;
    if (end && holds_links[*end]) edges_.push_back({node, node_of[*end]});
  }
}

size_t LinkGraph::first_link_from(std::string_view path) const {
  const auto text_of = [&](const Symlink& link) -> std::string_view { return paths_[link.path].path; };
  return static_cast<size_t>(std::ranges::lower_bound(links_, path, {}, text_of) - links_.begin());
}

std::optional<size_t> LinkGraph::find(std::string_view path) const {
  const size_t link = first_link_from(path);
  return link < links_.size() && path_of(link) == path ? std::optional(link) : std::nullopt;
}

std::pair<size_t, size_t> LinkGraph::links_below(std::string_view directory) const {
  if (directory.empty()) return {0, links_.size()};
  return {first_link_from(concat(directory, '/')), first_link_from(concat(directory, '0'))};  // '0' follows '/'.
}

LinkGraph::Causes LinkGraph::find_causes(const ChangedPaths& changed) const {
  std::vector<PathChanges> of_path(paths_.size());
  for (size_t index = 0; index < changed.size(); ++index) {
    std::optional<PathId> at = PathTable::top;
    size_t prefix_size = 0;
    for (const std::string_view name : split(changed[index].path, '/')) {
      PathChanges& above = of_path[*at];
      above = {above.at, std::min(above.first_below, index), index + 1, prefix_size};
      prefix_size += name.size() + 1;
      at = paths_.find(*at, name);
      if (!at) break;
    }
    if (at) of_path[*at].at = index;
  }

  std::vector<size_t> causes(node_count_, no_cause);
  for (size_t node = 0; node < links_.size(); ++node) {
    const Route& route = links_[node].route;
    size_t& cause = causes[node];
    for (const PathId passed : route.passed) cause = std::min(cause, of_path[passed].at);
    if (cause == no_cause && route.end) cause = of_path[*route.end].first_below;
    if (cause == no_cause && route.unreadable && !changed.empty()) cause = unknown_cause;
  }

  std::vector<Graph::Edge> backwards = edges_;
  for (Graph::Edge& edge : backwards) std::swap(edge.from, edge.to);
  const Graph reversed(node_count_, backwards);
  pass_causes_back(reversed, causes, false);
  pass_causes_back(reversed, causes, true);
  causes.resize(links_.size());
  return {std::move(of_path), std::move(causes)};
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
