#include "git/links/path_resolver.h"

#include <algorithm>
#include <utility>

#include "support/paths.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

std::string child_key(PathId parent, std::string_view name) { return concat(parent, '/', name); }

// Takes the next name from the innermost of the texts that are being followed.
std::string_view take_name(std::vector<std::string_view>& texts) {
  const size_t slash = texts.back().find('/');
  const std::string_view name = texts.back().substr(0, slash);
  if (slash == std::string_view::npos) {
    texts.pop_back();
  } else {
    texts.back().remove_prefix(slash + 1);
  }
  return name;
}

bool can_stay_inside(std::string_view target) {
  return !target.empty() && !target.starts_with('/') && target.size() <= max_link_target_bytes;
}

}  // namespace

std::optional<PathId> PathTable::find(PathId parent, std::string_view name) const {
  const auto found = children_.find(child_key(parent, name));
  return found == children_.end() ? std::nullopt : std::optional(found->second);
}

PathId PathTable::add(PathId parent, std::string_view name, const std::optional<TreeEntry>& entry) {
  std::string path = entry ? join_path(nodes_[parent].path, name) : "";
  budget_.spend(path.size() + name.size());
  const PathId id = size();
  nodes_.push_back({parent, entry, std::move(path)});
  children_.emplace(child_key(parent, name), id);
  return id;
}

PathId PathResolver::child(PathId parent, std::string_view name) {
  if (const std::optional<PathId> known = paths_.find(parent, name)) return *known;
  const PathTable::Node& node = paths_[parent];
  return paths_.add(parent, name,
                    node.is(FileMode::directory) ? source_.find_child(node.path, *node.entry, name) : std::nullopt);
}

PathId PathResolver::locate(std::string_view path) {
  PathId at = PathTable::top;
  for (std::vector texts = {path}; !texts.empty();) at = child(at, take_name(texts));
  return at;
}

std::vector<std::string> way_to_file(const Route& route, const PathTable& paths) {
  if (route.is_broken || !route.end) return {};
  if (!paths[*route.end].is(FileMode::file) && !paths[*route.end].is(FileMode::executable)) return {};
  std::vector<std::string> way;
  for (const PathId passed : route.passed) {
    const PathTable::Node& node = paths[passed];
    if (!node.is(FileMode::directory) && std::ranges::count(way, node.path) == 0) way.push_back(node.path);
  }
  return way;
}

Route PathResolver::follow_path(std::string_view path) {
  return path.starts_with('/') ? Route() : follow(PathTable::top, path);
}

Route PathResolver::follow_link(PathId link) { return follow(link, std::nullopt); }

// Takes one name at a time from a stack of texts. Meeting a link pushes its text and steps back to its directory, so
// `..` means the real parent, and the rest of the outer text goes on from wherever the link ends.
Route PathResolver::follow(PathId start, std::optional<std::string_view> text) {
  Route route;
  std::vector<std::string_view> texts;
  if (text) texts.push_back(*text);
  size_t hops = 0;
  for (PathId at = start;;) {
    if (++steps_ > max_link_steps) throw_over_limit(max_link_steps, "steps in the targets of its symlinks");
    const PathTable::Node& node = paths_[at];
    if (node.is(FileMode::symlink)) {
      if (++hops > max_link_hops) return route;
      const std::optional<std::string_view> target = source_.read_target(node.path, *node.entry);
      if (!target) route.unreadable = at;
      if (!target || !can_stay_inside(*target)) return route;
      texts.push_back(*target);
      at = node.parent;
      continue;
    }
    if (texts.empty()) {
      route.end = at;
      return route;
    }
    if (!node.is(FileMode::directory)) route.is_broken = true;
    const std::string_view name = take_name(texts);
    if (name == "..") {
      if (at == PathTable::top) return route;
      at = node.parent;
    } else if (!name.empty() && name != ".") {
      at = child(at, name);
      route.passed.push_back(at);
    }
  }
}

}  // namespace ciplan::git
