#include "git/links/symlinks.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <utility>

#include "git/history/diff.h"
#include "git/links/link_graph.h"
#include "git/objects/objects.h"

namespace ciplan::git {

std::optional<FileAtPath> read_file_at(const Repository& repository, const ObjectId& tree, std::string_view path) {
  const std::unique_ptr<LinkSource> source = links_in_tree(repository, tree);
  PathTable paths(source->top());
  const Route route = PathResolver(*source, paths).follow_path(path);
  if (route.is_broken) return std::nullopt;
  if (route.unreadable) throw_missing(repository, paths[*route.unreadable].entry->id, GIT_OBJECT_BLOB);
  if (!route.end || !(paths[*route.end].is(FileMode::file) || paths[*route.end].is(FileMode::executable))) {
    return std::nullopt;
  }
  FileAtPath file = {repository.blob(paths[*route.end].entry->id), {}};
  for (const PathId passed : route.passed) {
    const PathTable::Node& node = paths[passed];
    if (!node.is(FileMode::directory) && std::ranges::count(file.paths, node.path) == 0)
      file.paths.push_back(node.path);
  }
  return file;
}

Symlinks::Symlinks(std::shared_ptr<const LinkGraph> graph) : graph_(std::move(graph)) {
  std::map<std::string_view, ObjectId> blobs;
  for (const LinkGraph::Link& link : graph_->links()) {
    if (!link.route.unreadable) continue;
    const PathTable::Node& node = graph_->paths()[*link.route.unreadable];
    blobs.emplace(node.path, node.entry->id);
  }
  for (const auto& [path, blob] : blobs) unreadable_.push_back({std::string(path), blob});
}

Symlinks Symlinks::find(const Repository& repository, const ObjectId& tree, const GlobList* where) {
  if (where != nullptr && where->empty()) return {};
  return Symlinks(std::make_shared<const LinkGraph>(*links_in_tree(repository, tree), where));
}

Symlinks Symlinks::find_in_work_tree(const Repository& repository, const GlobList* where) {
  if (where != nullptr && where->empty()) return {};
  return Symlinks(std::make_shared<const LinkGraph>(*links_in_work_tree(repository), where));
}

void Symlinks::add_changed(ChangedPaths& changed) const {
  sort_and_unite(changed);
  if (!graph_ || graph_->links().empty() || changed.empty()) return;
  const std::vector<size_t> causes = graph_->find_causes(changed);
  ChangedPaths added;
  for (size_t index = 0; index < causes.size(); ++index) {
    const LinkGraph::Link& link = graph_->links()[index];
    const std::string& path = graph_->paths()[link.path].path;
    if (!link.is_wanted || causes[index] == LinkGraph::no_cause) continue;
    if (std::ranges::binary_search(changed, path, {}, &ChangedPath::path)) continue;
    added.push_back(changed_path(path, FileMode::symlink, FileMode::symlink));
    if (causes[index] != LinkGraph::unknown_cause) added.back().through = changed[causes[index]].path;
  }
  const auto first_added =
      changed.insert(changed.end(), std::make_move_iterator(added.begin()), std::make_move_iterator(added.end()));
  std::ranges::inplace_merge(changed, first_added, {}, &ChangedPath::path);
}

void walk_files_and_targets(const Repository& repository, const ObjectId& tree, const GlobList* where,
                            const std::function<void(const TrackedFile&)>& visit) {
  std::deque<std::string> link_paths;
  std::vector<TrackedFile> links;
  PathBudget budget(max_link_paths, max_kept_bytes, "symlinks");
  walk_files(repository, tree, [&](const TrackedFile& file) {
    if (file.mode == FileMode::symlink) {
      budget.spend(file.path.size());
      links.push_back({link_paths.emplace_back(file.path), file.mode, file.id});
    } else {
      visit(file);
    }
  });
  if (links.empty()) return;

  const LinkGraph graph(*links_in_tree(repository, tree), where, &links);
  const std::vector<Digest> digests = graph.digests();
  const auto path_of = [&](const LinkGraph::Link& link) -> std::string_view { return graph.paths()[link.path].path; };
  for (TrackedFile& link : links) {
    const auto followed = std::ranges::lower_bound(graph.links(), link.path, {}, path_of);
    if (followed != graph.links().end() && followed->is_wanted && path_of(*followed) == link.path) {
      const Digest& digest = digests[static_cast<size_t>(followed - graph.links().begin())];
      link.leads_to = {reinterpret_cast<const char*>(digest.data()), digest.size()};
    }
    visit(link);
  }
}

}  // namespace ciplan::git
