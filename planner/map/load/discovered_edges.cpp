// Completes the packages of a map with `discover`: the edges that manifests and graph files give them.
#include <algorithm>

#include "map/load/loader.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan {
namespace {

// By dependent, then by dependency. Being sorted, they do not depend on the order of any file.
using DiscoveredEdges = std::map<std::pair<PackageId, PackageId>, Dependency<PackageId>>;

// `build` selects all that the other kinds do, and `runtime` all that `test` does.
void note_edge(DiscoveredEdges& edges, PackageId from, const Dependency<PackageId>& edge) {
  if (from == edge.on) return;
  Dependency<PackageId>& known = edges.try_emplace({from, edge.on}, edge).first->second;
  if (edge.kind < known.kind) known = edge;
}

// What `key` says: where the packages are listed, and where each has its list.
struct GraphKey {
  std::string above;
  std::string below;
};

std::optional<GraphKey> read_graph_key(Reader& reader, const Value& text) {
  const std::string dotted = concat('.', reader.text(text).value_or("*"), '.');
  const size_t star = dotted.find(".*.");
  if (star == std::string::npos || std::ranges::count(dotted, '*') != 1) {
    reader.report(text.place, "'key' must have one part that is '*', for the package", "for example: key: \"*.needs\"");
    return std::nullopt;
  }
  const std::string above = dotted.substr(0, star);
  const std::string below = dotted.substr(star + 3);
  return GraphKey{above.empty() ? "" : above.substr(1), below.empty() ? "" : below.substr(0, below.size() - 1)};
}

// Null after a mistake, which is reported.
const ParsedFile* open_graph(Loader& loader, const std::string& path, Place place) {
  const discover::GraphFile& file = loader.map.discovered->graph_files.at(path);
  if (!file.mistakes.empty()) {
    loader.problems.insert(loader.problems.end(), file.mistakes.begin(), file.mistakes.end());
    loader.reader.stop_if_any();
  }
  if (!file.parsed) report_absent_file(loader.reader, path, place, "graph file");
  return file.parsed.get();
}

void read_graph(Loader& loader, const Value& text, DiscoveredEdges& edges) {
  Reader& reader = loader.reader;
  Map& map = loader.map;
  if (!reader.expect_keys(text, {"file", "key", "kind", "reverse"})) return;
  if (!is_given(text["file"])) reader.report(text.place, "this entry of 'depends' has no 'file'", "add 'file: PATH'");
  const auto kind = static_cast<DependencyKind>(reader.choice(text["kind"], {"build", "runtime", "test"}).value_or(0));
  const bool reverse = reader.flag(text["reverse"], false);
  const std::optional<GraphKey> key = read_graph_key(reader, text["key"]);
  const std::optional<std::string> path = reader.path(text["file"]);
  const ParsedFile* file = path ? open_graph(loader, *path, text["file"].place) : nullptr;
  if (file == nullptr || !key) return;
  const Value* entries = find_dotted(file->document, key->above);
  if (entries == nullptr) {
    reader.report(text["key"].place, concat("the graph file has no key ", in_quotes(key->above)), "correct 'key'");
    return;
  }

  Reader in_file(file->source, loader.problems);
  const auto package_named = [&](const std::string& name, Place place) {
    const std::optional<PackageId> package = find_package(map, name);
    loader.spend(package ? 1 : size_t{10} * map.packages.size(), text.place);
    if (!package) in_file.report_unknown(place, "package", name, package_names(map));
    return package;
  };
  bool has_list = false;
  bool has_other_keys = false;
  for (const Value& entry : in_file.mapping(*entries)) {
    const std::optional<PackageId> package = package_named(entry.key, entry.key_place);
    const Value* list = find_dotted(entry, key->below);
    has_list |= list != nullptr;
    if (list == nullptr) has_other_keys |= !in_file.mapping(entry).empty();
    for (const Value& item : list == nullptr ? std::span<const Value>() : Reader::list(*list)) {
      const std::optional<std::string> name = in_file.text(item);
      const std::optional<PackageId> other = name ? package_named(*name, item.place) : std::nullopt;
      if (package && other)
        note_edge(edges, reverse ? *other : *package, {reverse ? *package : *other, kind, text.place});
    }
  }
  if (!has_list && has_other_keys) {
    reader.warn(text["key"].place,
                concat("no entry of the graph file has ", in_quotes(key->below), ", so it gives no edge"),
                "correct 'key'");
  }
}

void retire_later_packages(Loader& loader) {
  Map& map = loader.map;
  for (const std::string& name : loader.later_packages) {
    for (const UnitId unit : map.packages[*find_package(map, name)].units)
      map.units[unit].retired |= !map.units[unit].root;
  }
}

DependencyKind kind_for(discover::Purpose purpose) {
  if (purpose == discover::Purpose::build) return DependencyKind::build;
  return purpose == discover::Purpose::runtime ? DependencyKind::runtime : DependencyKind::test;
}

}  // namespace

void add_discovered_edges(Loader& loader) {
  Map& map = loader.map;
  const Value& text = loader.document["discover"];
  retire_later_packages(loader);
  DiscoveredEdges edges;
  for (size_t index = 0; index < map.discovered->packages.size(); ++index) {
    const discover::Package& found = map.discovered->packages[index];
    const PackageId id = map.package_of_discovered[index];
    if (!found.manager_name.empty()) map.packages[id].manager_name = found.manager_name;
    for (const discover::Edge& edge : found.depends)
      note_edge(edges, id, {map.package_of_discovered[edge.on], kind_for(edge.purpose), text.key_place, &edge});
  }
  for (const Value& graph : Reader::list(text["depends"])) read_graph(loader, graph, edges);
  for (const PackageId id : map.packages.ids()) {
    for (const PackageId ignored : map.packages[id].ignored_depends) edges.erase({id, ignored});
    for (const Dependency<PackageId>& written : map.packages[id].depends) {
      const auto found = edges.find({id, written.on});
      if (found != edges.end() && written.kind <= found->second.kind) edges.erase(found);
    }
  }
  for (const auto& [ends, edge] : edges) map.packages[ends.first].depends.push_back(edge);
  for (const discover::Resolution& resolution : map.discovered->resolutions) {
    for (const std::string& path : resolution.paths) map.resolutions.emplace(path, &resolution);
  }
}

}  // namespace ciplan
