#include "app/steps/discovery.h"

#include <algorithm>

#include "app/steps/lockfiles.h"
#include "app/steps/manifests.h"
#include "app/steps/sources.h"
#include "engine/plan/rediscovery.h"
#include "formats/yaml.h"
#include "git/objects/tree.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

// Discovery depends on the list of files and on those that it reads. Null if neither can differ in the base.
ChangedPath* find_trigger(const git::Repository& repository, const Map& map, const ObjectId& base_tree,
                          ChangedPaths& changed) {
  const auto first = [&](const auto& test) {
    const auto found = std::ranges::find_if(changed, test);
    return found == changed.end() ? nullptr : &*found;
  };
  const MapOrigin& origin = *map.origin;
  const auto is_graph = [&](const ChangedPath& path) {
    const auto file = map.resolved_files.find(path.path);
    return file != map.resolved_files.end() && file->second.kind == ResolvedFile::Kind::graph;
  };
  if (ChangedPath* graph = first(is_graph)) return graph;
  if (ChangedPath* read = first([&](const ChangedPath& path) { return origin.read.contains(path.path); })) return read;
  size_t lookups = 0;
  return first([&](const ChangedPath& path) {
    if (!path.through.empty()) return false;
    // Past this, discovering again takes less time than to look each path up.
    constexpr size_t most_lookups = 200;
    if (!path.is_file || path.is_symlink || path.is_submodule || ++lookups > most_lookups) return true;
    if (!std::ranges::binary_search(origin.files, path.path, {}, &ListedFile::path)) return true;
    const std::optional<git::TreeEntry> entry = git::find_entry(repository, base_tree, path.path);
    return !entry || entry->mode == FileMode::directory;
  });
}

void compare_packages(const git::Repository& repository, const Map& map, const ObjectId& base_tree, Change& change) {
  ChangedPath* trigger = find_trigger(repository, map, base_tree, change.paths);
  if (trigger == nullptr) return;
  std::optional<Map> base;
  try {
    base = map_at(repository, map, base_tree);
  } catch (const Error& error) {
    if (error.exit() != Exit::bad_input) throw;
    trigger->consequences.push_back(
        {.cause = "the packages of the base cannot be known: " + error.problems()[0].message});
    return;
  }
  add_consequences({*base, base->origin->files}, {map, map.origin->files}, change.paths, *trigger,
                   change.bases.size() == 1);
}

}  // namespace

Map load_discovering(const SourceFile& source, const RowsFiles& rows_files, Snapshot& snapshot,
                     std::vector<std::string> later_packages) {
  std::map<std::string, ParsedFile> graphs;
  const auto read_graph = [&](const std::string& path) -> const ParsedFile* {
    if (const auto known = graphs.find(path); known != graphs.end()) return &known->second;
    const std::optional<std::string> bytes = snapshot.read(path);
    if (!bytes) return nullptr;
    SourceFile file = {path, decode_text(*bytes)};
    Value document = parse_yaml(file);
    return &graphs.try_emplace(path, ParsedFile{std::move(file), std::move(document)}).first->second;
  };
  const CommitView commit = {.list_files = [&]() -> const std::vector<ListedFile>& { return snapshot.files(); },
                             .graph_files = read_graph,
                             .read_manifests =
                                 [&](const GlobList* where, std::vector<std::string> roots) {
                                   return read_manifests(snapshot, where, std::move(roots));
                                 },
                             .later_packages = std::move(later_packages)};
  std::map<std::string, const ParsedFile*> rows_read;
  const auto read_rows = [&](const std::string& path) {
    return rows_read[path] = rows_files ? rows_files(path) : nullptr;
  };
  Map map = load_map(source, read_rows, &commit);
  if (!map.discovers) return map;
  MapOrigin origin = {source, {}, snapshot.take_files(), snapshot.paths_read()};
  for (const auto& [path, file] : rows_read) origin.rows_files.emplace(path, *file);
  map.origin = std::make_shared<const MapOrigin>(std::move(origin));
  return map;
}

void compare_discovery(const git::Repository& repository, const Map& map, Snapshot& head, Change& change) {
  // That selects everything, and the base may have had no such map.
  const auto is_own = [&](const ChangedPath& path) { return std::ranges::count(map.own_files, path.path) != 0; };
  if (std::ranges::any_of(change.paths, is_own)) return;
  for (ChangedPath& path : change.paths) path.is_compared = map.resolved_files.contains(path.path);
  for (const git::Commit& base : change.bases) {
    compare_packages(repository, map, base.tree, change);
    Snapshot before(repository, base.tree);
    compare_lockfiles(map, before, head, change);
  }
}

}  // namespace ciplan::app
