#include "git/links/symlinks.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "git/history/diff.h"
#include "git/links/linked_files.h"
#include "git/objects/objects.h"

namespace ciplan::git {

std::optional<FileAtPath> read_file_at(const Repository& repository, const ObjectId& tree, std::string_view path) {
  const std::unique_ptr<LinkSource> source = links_in_tree(repository, tree);
  PathTable paths(source->top());
  const Route route = PathResolver(*source, paths).follow_path(path);
  if (route.is_broken) return std::nullopt;
  if (route.unreadable) throw_missing(repository, paths[*route.unreadable].entry->id, GIT_OBJECT_BLOB);
  std::vector<std::string> way = way_to_file(route, paths);
  if (way.empty()) return std::nullopt;
  return FileAtPath{repository.blob(paths[*route.end].entry->id), std::move(way)};
}

void mark_directories(const Repository& repository, const ObjectId& tree, ChangedPaths& paths) {
  const std::unique_ptr<LinkSource> source = links_in_tree(repository, tree);
  for (ChangedPath& changed : paths) {
    PathTable table(source->top());  // One for each path: a long list must not use up the budget.
    PathResolver resolver(*source, table);
    const PathId path = resolver.locate(changed.path);
    const Route route = table[path].is(FileMode::symlink) ? resolver.follow_link(path) : Route{{path}, path, {}};
    const auto is_submodule = [&](PathId passed) { return table[passed].is(FileMode::submodule); };
    changed.is_submodule = changed.is_submodule || route.unreadable ||
                           std::ranges::any_of(route.passed, is_submodule) ||
                           (route.end && table[*route.end].is(FileMode::directory));
  }
}

Symlinks::Symlinks(const Repository& repository, std::shared_ptr<const LinkGraph> graph, const GlobList* where)
    : repository_(&repository), graph_(std::move(graph)) {
  if (where != nullptr) where_ = *where;
  std::map<std::string_view, ObjectId> blobs;
  for (const LinkGraph::Symlink& link : graph_->links()) {
    if (!link.route.unreadable) continue;
    const PathTable::Node& node = graph_->paths()[*link.route.unreadable];
    blobs.emplace(node.path, node.entry->id);
  }
  for (const auto& [path, blob] : blobs) unreadable_.push_back({std::string(path), blob});
}

Symlinks Symlinks::find(const Repository& repository, const ObjectId& tree, const GlobList* where) {
  if (where != nullptr && where->empty()) return {};
  return {repository, std::make_shared<const LinkGraph>(links_in_tree(repository, tree), where), where};
}

Symlinks Symlinks::find_among(const Repository& repository, const ObjectId& tree, std::span<const ListedFile> files,
                              const GlobList* where) {
  if (where != nullptr && where->empty()) return {};
  std::vector<std::string> links;
  for (const ListedFile& file : files) {
    if (file.mode == FileMode::symlink) links.push_back(file.path);
  }
  return {repository, std::make_shared<const LinkGraph>(links_in_tree(repository, tree), where, &links), where};
}

Symlinks Symlinks::find_in_work_tree(const Repository& repository, const GlobList* where) {
  if (where != nullptr && where->empty()) return {};
  return {repository, std::make_shared<const LinkGraph>(links_in_work_tree(repository), where), where};
}

void Symlinks::add_changed(ChangedPaths& changed) const {
  sort_and_unite(changed);
  if (!graph_ || changed.empty()) return;
  ChangedPaths added;
  if (!graph_->links().empty()) {
    const LinkGraph::Causes causes = graph_->find_causes(changed);
    for (size_t link = 0; link < causes.of_link.size(); ++link) {
      const size_t cause = causes.of_link[link];
      if (!graph_->links()[link].is_wanted || cause == LinkGraph::no_cause) continue;
      added.push_back(changed_path(graph_->path_of(link), FileMode::symlink, FileMode::symlink));
      if (cause != LinkGraph::unknown_cause) added.back().through = changed[cause].path;
    }
    LinkedFiles(*graph_).add_changed(changed, causes, added);
  }
  add_behind_former_links(changed, added);
  changed.insert(changed.end(), std::make_move_iterator(added.begin()), std::make_move_iterator(added.end()));
  sort_and_unite(changed);
}

// A link that changed takes away the files that it led to. The base needs no search: its links are among the head's
// and the changed paths.
void Symlinks::add_behind_former_links(const ChangedPaths& changed, ChangedPaths& added) const {
  std::set<ObjectId> base_trees;
  std::vector<std::string> links;
  for (const ChangedPath& path : changed) {
    base_trees.insert(path.base_trees.begin(), path.base_trees.end());
    if (path.is_symlink) links.push_back(path.path);
  }
  if (base_trees.empty()) return;
  for (size_t link = 0; link < graph_->links().size(); ++link) links.push_back(graph_->path_of(link));
  for (const ObjectId& tree : base_trees) {
    const LinkGraph base(links_in_tree(*repository_, tree), where_ ? &*where_ : nullptr, &links);
    LinkedFiles(base).add_changed(changed, base.find_causes(changed), added);
  }
}

SymlinkSearch::SymlinkSearch(const Repository& repository, const ObjectId& tree)
    : repository_(repository), tree_(tree) {
  // With `deferred`, the search runs in `finish` where no thread can be started.
  links_ = std::async(std::launch::async | std::launch::deferred, [this] {
    std::vector<std::string> links;
    PathBudget budget(max_link_paths, max_kept_bytes, "symlinks");
    const auto keep = [&](const TrackedFile& link) {
      budget.spend(link.path.size());
      links.emplace_back(link.path);
    };
    TreeReader(repository_).walk(tree_, "", {keep, [&](std::string_view) { return !is_stopped_; }, true});
    return links;
  });
}

Symlinks SymlinkSearch::finish(const GlobList* where) {
  // A map that narrows the search must not wait for the other trees, nor fail on them.
  if (where != nullptr) is_stopped_ = true;
  if (where != nullptr || !links_.valid()) return Symlinks::find(repository_, tree_, where);
  const std::vector<std::string> links = links_.get();
  return {repository_, std::make_shared<const LinkGraph>(links_in_tree(repository_, tree_), nullptr, &links), nullptr};
}

void walk_files_and_targets(const Repository& repository, const ObjectId& tree, const GlobList* where,
                            const std::function<void(const TrackedFile&)>& visit, std::span<const ListedFile> files) {
  std::vector<std::string> links;
  std::vector<ObjectId> texts;
  PathBudget budget(max_link_paths, max_kept_bytes, "symlinks");
  const auto sort_out = [&](const TrackedFile& file) {
    if (file.mode == FileMode::symlink) {
      budget.spend(file.path.size());
      links.emplace_back(file.path);
      texts.push_back(file.id);
    } else {
      visit(file);
    }
  };
  if (files.empty()) walk_files(repository, tree, sort_out);
  for (const ListedFile& file : files) sort_out({file.path, file.mode, file.id});
  if (links.empty()) return;

  const LinkGraph graph(links_in_tree(repository, tree), where, &links);
  const std::vector<Digest> digests = graph.digests();
  for (size_t index = 0; index < links.size(); ++index) {
    const std::optional<size_t> link = graph.find(links[index]);
    const bool is_followed = link && graph.links()[*link].is_wanted;
    visit({links[index], FileMode::symlink, texts[index], is_followed ? as_text(digests[*link]) : ""});
  }
  LinkedFiles(graph).list(digests, visit);
}

}  // namespace ciplan::git
