#include "git/links/link_source.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <utility>
#include <vector>

#include "git/worktree/work_files.h"
#include "support/paths.h"

namespace ciplan::git {
namespace {

// Reads each blob once: many links have the same text.
class TargetCache {
 public:
  explicit TargetCache(const Repository& repository) : repository_(repository) {}

  std::optional<std::string_view> read(const ObjectId& blob) {
    const auto [place, is_new] = targets_.try_emplace(blob);
    if (is_new) {
      try {
        place->second = Object::read(repository_, blob, GIT_OBJECT_BLOB).bytes().substr(0, max_link_target_bytes + 1);
      } catch (const NotFetched&) {
        return std::nullopt;
      }
    }
    return place->second;
  }

 private:
  const Repository& repository_;
  std::unordered_map<ObjectId, std::optional<std::string>, HashObjectId> targets_;
};

class TreeSource : public LinkSource {
 public:
  TreeSource(const Repository& repository, const ObjectId& tree)
      : tree_(tree), lookups_(repository), walks_(repository), targets_(repository) {}

  [[nodiscard]] TreeEntry top() const override { return {FileMode::directory, tree_}; }

  std::optional<TreeEntry> find_child(std::string_view /*directory*/, const TreeEntry& entry,
                                      std::string_view name) override {
    const std::vector<Child>& children = list(entry.id);
    const auto found = std::ranges::lower_bound(children, name, {}, &Child::name);
    return found != children.end() && found->name == name ? std::optional(found->entry) : std::nullopt;
  }

  std::optional<std::string_view> read_target(std::string_view /*link*/, const TreeEntry& entry) override {
    return targets_.read(entry.id);
  }

  void walk(std::string_view directory, const TreeEntry& entry, const TreeReader::Walk& how) override {
    walks_.walk(entry.id, directory, how);
  }

 private:
  struct Child {
    std::string_view name;
    TreeEntry entry;
  };

  struct Listing {
    TreeCursor cursor;  // Keeps the names alive.
    std::vector<Child> children;
  };

  const std::vector<Child>& list(const ObjectId& tree) {
    const auto [place, is_new] = listings_.try_emplace(tree);
    auto& [cursor, children] = place->second;
    if (!is_new) return children;
    for (cursor = lookups_.open(tree); !cursor.done(); cursor.advance()) {
      children.push_back({cursor.name(), cursor.entry()});
    }
    if (!std::ranges::is_sorted(children, {}, &Child::name)) std::ranges::stable_sort(children, {}, &Child::name);
    return children;
  }

  ObjectId tree_;
  TreeReader lookups_;
  TreeReader walks_;
  TargetCache targets_;
  std::unordered_map<ObjectId, Listing, HashObjectId> listings_;
};

class WorkTreeSource : public LinkSource {
 public:
  explicit WorkTreeSource(const Repository& repository)
      : repository_(repository), files_(read_work_files(repository)), staged_targets_(repository) {}

  [[nodiscard]] TreeEntry top() const override { return {FileMode::directory, {}}; }

  std::optional<TreeEntry> find_child(std::string_view directory, const TreeEntry& /*entry*/,
                                      std::string_view name) override {
    const std::string path = join_path(directory, name);
    if (const auto file = files_.find(path); file != files_.end()) return TreeEntry{file->second.mode, file->second.id};
    const auto below = files_.lower_bound(path + '/');
    return below != files_.end() && is_within(below->first, path) ? std::optional(top()) : std::nullopt;
  }

  std::optional<std::string_view> read_target(std::string_view link, const TreeEntry& entry) override {
    std::optional<std::string> on_disk = read_link_on_disk(repository_, link);
    if (!on_disk) return staged_targets_.read(entry.id);
    return disk_targets_.emplace_back(std::move(*on_disk));
  }

  void walk(std::string_view directory, const TreeEntry& /*entry*/, const TreeReader::Walk& how) override {
    const std::string prefix = directory.empty() ? "" : std::string(directory) + '/';
    for (auto file = files_.lower_bound(prefix); file != files_.end() && file->first.starts_with(prefix); ++file) {
      if (!how.links_only || file->second.mode == FileMode::symlink)
        how.visit({file->first, file->second.mode, file->second.id});
    }
  }

 private:
  const Repository& repository_;
  WorkFiles files_;
  TargetCache staged_targets_;
  std::deque<std::string> disk_targets_;
};

}  // namespace

std::unique_ptr<LinkSource> links_in_tree(const Repository& repository, const ObjectId& tree) {
  return std::make_unique<TreeSource>(repository, tree);
}

std::unique_ptr<LinkSource> links_in_work_tree(const Repository& repository) {
  return std::make_unique<WorkTreeSource>(repository);
}

}  // namespace ciplan::git
