#include "git/links/linked_files.h"

#include <algorithm>
#include <utility>

#include "git/history/diff.h"
#include "support/paths.h"

namespace ciplan::git {
namespace {

ObjectId id_by_way(Sha256 way, std::span<const uint8_t> content) {
  ObjectId id;
  std::copy_n(way.bytes(content).digest().begin(), id.bytes.size(), id.bytes.begin());
  return id;
}

}  // namespace

void LinkedFiles::list(std::span<const Digest> digests, const Visit& visit) {
  digests_ = digests;
  for (size_t link = 0; link < graph_.links().size(); ++link) {
    if (!graph_.links()[link].is_wanted) continue;
    const std::string& path = graph_.path_of(link);
    const Route& route = graph_.links()[link].route;
    list_behind(link, path, Sha256(), visit);
    if (is_spent() && route.end && graph_.paths()[*route.end].is(FileMode::directory))
      visit({path, FileMode::submodule, id_by_way(Sha256(), digests[link])});
  }
}

void LinkedFiles::list_behind(size_t link, const std::string& seen_as, Sha256 way, const Visit& visit) {
  const PathTable& paths = graph_.paths();
  const Route& route = graph_.links()[link].route;
  if (!route.unreadable && !route.end) return;
  way.bytes(paths[graph_.links()[link].path].entry->id.bytes);
  for (const PathId passed : route.passed) {
    if (paths[passed].is(FileMode::symlink)) way.text(paths[passed].path).bytes(paths[passed].entry->id.bytes);
  }
  if (route.unreadable) {
    visit({seen_as, FileMode::submodule, id_by_way(way, paths[PathTable::top].entry->id.bytes)});
    return;
  }
  for (const PathId passed : route.passed) {
    if (paths[passed].is(FileMode::submodule))
      visit({seen_as, FileMode::submodule, id_by_way(way, paths[passed].entry->id.bytes)});
  }
  const PathTable::Node& end = paths[*route.end];
  if (!end.is(FileMode::directory) || !can_open(*route.end)) return;

  std::vector<std::pair<size_t, std::string>> inner_links;  // Opened after the walk, to keep the stack shallow.
  const auto visit_file = [&](const TrackedFile& file) {
    if (!spend(seen_as.size() + file.path.size())) return;
    const std::string path = join_path(seen_as, path_below(file.path, end.path));
    const std::optional<size_t> inner = file.mode == FileMode::symlink ? graph_.find(file.path) : std::nullopt;
    visit(
        {path, file.mode, id_by_way(way, file.id.bytes), inner && !digests_.empty() ? as_text(digests_[*inner]) : ""});
    if (inner) inner_links.emplace_back(*inner, path);
  };
  graph_.source().walk(end.path, *end.entry, {visit_file, [&](std::string_view) { return spend(0); }});
  open_.push_back(*route.end);
  for (const auto& [inner, path] : inner_links) list_behind(inner, path, way, visit);
  open_.pop_back();
}

void LinkedFiles::Change::add(std::string_view path, FileMode mode, size_t cause) const {
  added.push_back(changed_path(std::string(path), mode, mode));
  if (cause < paths.size()) added.back().through = paths[cause].path;
}

void LinkedFiles::add_changed(const ChangedPaths& changed, const LinkGraph::Causes& causes, ChangedPaths& added) {
  const Change change = {changed, causes, added};
  for (size_t link = 0; link < graph_.links().size(); ++link) {
    const LinkGraph::Symlink& symlink = graph_.links()[link];
    const size_t cause = std::min(causes.of_link[link], causes.of_path[symlink.path].at);
    if (!symlink.is_wanted || cause == LinkGraph::no_cause) continue;
    add_changed_behind(link, graph_.path_of(link), change);
    if (is_spent() && symlink.route.end && graph_.paths()[*symlink.route.end].is(FileMode::directory))
      change.add(graph_.path_of(link), FileMode::submodule, cause);
  }
}

void LinkedFiles::add_changed_behind(size_t link, const std::string& seen_as, const Change& change) {
  const Route& route = graph_.links()[link].route;
  const auto first_passed = [&](bool ChangedPath::* kind) {
    for (const PathId passed : route.passed) {
      const size_t at = change.causes.of_path[passed].at;
      if (at != LinkGraph::no_cause && change.paths[at].*kind) return at;
    }
    return LinkGraph::no_cause;
  };
  const size_t own = change.causes.of_path[graph_.links()[link].path].at;
  if (const size_t rerouted = own != LinkGraph::no_cause ? own : first_passed(&ChangedPath::is_symlink);
      rerouted != LinkGraph::no_cause) {
    list_behind(link, seen_as, Sha256(), [&](const TrackedFile& file) { change.add(file.path, file.mode, rerouted); });
    return;
  }
  if (route.unreadable) change.add(seen_as, FileMode::submodule, LinkGraph::unknown_cause);
  if (!route.end) return;
  if (const size_t moved = first_passed(&ChangedPath::is_submodule); moved != LinkGraph::no_cause)
    change.add(seen_as, FileMode::submodule, moved);
  if (!can_open(*route.end)) return;

  const LinkGraph::PathChanges& below = change.causes.of_path[*route.end];
  for (size_t index = below.first_below; index < below.end_below; ++index) {
    const ChangedPath& real = change.paths[index];
    if (!spend(seen_as.size() + real.path.size())) return;
    change.added.push_back({join_path(seen_as, real.path.substr(below.prefix_size)), real.is_file, real.is_symlink,
                            real.is_submodule, real.path});
  }
  const PathTable::Node& end = graph_.paths()[*route.end];
  if (!end.is(FileMode::directory)) return;
  open_.push_back(*route.end);
  for (auto [inner, last] = graph_.links_below(end.path); inner < last && spend(seen_as.size()); ++inner) {
    const size_t cause = change.causes.of_link[inner];
    const bool is_changed = change.causes.of_path[graph_.links()[inner].path].at != LinkGraph::no_cause;
    if (cause == LinkGraph::no_cause && !is_changed) continue;
    const std::string path = join_path(seen_as, path_below(graph_.path_of(inner), end.path));
    if (!spend(path.size())) break;
    if (!is_changed) change.add(path, FileMode::symlink, cause);
    add_changed_behind(inner, path, change);
  }
  open_.pop_back();
}

bool LinkedFiles::can_open(PathId directory) const {
  return !is_spent() && open_.size() < max_link_hops && std::ranges::count(open_, directory) == 0;
}

bool LinkedFiles::spend(size_t path_bytes) {
  ++paths_;
  bytes_ += path_bytes;
  return !is_spent();
}

}  // namespace ciplan::git
