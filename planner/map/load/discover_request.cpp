// Reads what `discover` asks for.
#include "map/load/loader.h"
#include "support/paths.h"

namespace ciplan {
namespace {

// These name folders, so a final slash does not mean all that lies below.
GlobList read_folder_globs(Reader& reader, Value globs) {
  for (Value& item : globs.is_list() ? std::span(globs.items) : std::span(&globs, 1)) {
    if (item.text.size() > 1 && item.text.ends_with('/')) item.text.pop_back();
  }
  return reader.globs(globs);
}

discover::Request::Folders read_folders(Reader& reader, const Value& entry, const std::vector<Problem>& mistakes) {
  const size_t earlier = mistakes.size();
  if (!reader.expect_keys(entry, {"root", "marker", "lines", "extra_paths", "depends", "ignore_depends", "vars",
                                  "tasks", "release", "shared"}))
    return {};
  discover::Request::Folders folders = {read_folder_globs(reader, entry["root"]), reader.path(entry["marker"])};
  if (mistakes.size() == earlier && folders.roots.empty())
    reader.report(entry.place, "this entry of 'folders' has no 'root'", "add a glob, such as root: \"components/*\"");
  return folders;
}

// Those of the entries that have no root, and those that entries depend on.
std::set<std::string> names_without_roots(const Value& packages) {
  std::set<std::string> names;
  for (const Value& entry : packages.items) {
    names.insert(entry.key);
    const Value& depends = entry["depends"];
    if (depends.is_scalar()) names.insert(depends.text);
    for (const Value& other : depends.items) names.insert(depends.is_mapping() ? other.key : other.text);
  }
  for (const Value& entry : packages.items) {
    if (is_given(entry["root"])) names.erase(entry.key);
  }
  return names;
}

}  // namespace

std::vector<std::string> roots_written(const Value& package) {
  const Value& root = package["root"];
  std::vector<std::string> roots;
  for (const Value& item : root.is_mapping() ? std::span(root.items) : Reader::list(root)) {
    if (std::optional<std::string> path = normalize_path(item.text)) roots.push_back(std::move(*path));
  }
  return roots;
}

std::shared_ptr<const discover::Discovered> discovered_for(const Map& map, const Tree& tree) {
  if (map.discovered && map.discovered->has_read_manifests) return map.discovered;
  return std::make_shared<const discover::Discovered>(discover::discover_in(tree, {.roots = map.roots()}));
}

void read_discover_request(Reader& reader, MapSpec& spec) {
  const Value& text = spec.document["discover"];
  if (!is_given(text) || (text.is_scalar() && !reader.flag(text, false))) return;
  if (!text.is_scalar() && reader.expect_keys(text, {"manifests", "folders", "depends"}) && text.items.empty())
    reader.report(text.key_place, "'discover' is empty", "write 'true', or give 'manifests', 'folders' or 'depends'");
  discover::Request& request = spec.discovery.emplace();
  for (const Value& entry : Reader::list(text["folders"]))
    request.folders.push_back(read_folders(reader, entry, spec.mistakes));
  const Value& manifests = text.is_scalar() ? text : text["manifests"];
  request.reads_manifests = is_given(manifests) && as_flag(manifests) != false;
  if (request.reads_manifests && (manifests.is_list() || !as_flag(manifests))) request.where = reader.globs(manifests);
  for (const Value& written : spec.document["packages"].items)
    std::ranges::move(roots_written(written), std::back_inserter(request.roots));
  request.names = names_without_roots(spec.document["packages"]);
  for (const Value& graph : Reader::list(text["depends"])) {
    if (const auto path = graph.is_mapping() ? reader.path(graph["file"]) : std::nullopt)
      request.graph_files.push_back(*path);
  }
  // With packages missing, every mention of one would be reported too.
  reader.stop_if_any();
}

}  // namespace ciplan
