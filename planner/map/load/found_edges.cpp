// Completes the packages of a map with `discover`: the edges that manifests and graph files give them, and the files
// that they read.
#include <algorithm>

#include "map/load/loader.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan {
namespace {

// By dependent, then by dependency. Being sorted, they do not depend on the order of any file.
using FoundEdges = std::map<std::pair<PackageId, PackageId>, Dependency<PackageId>>;

// `build` selects all that the other kinds do, and `runtime` all that `test` does.
void note_edge(FoundEdges& edges, PackageId from, const Dependency<PackageId>& edge) {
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

void read_graph(Loader& loader, const Value& text, FoundEdges& edges) {
  Reader& reader = loader.reader;
  Map& map = loader.map;
  if (!reader.expect_keys(text, {"file", "key", "kind", "reverse"})) return;
  if (!is_given(text["file"])) reader.report(text.place, "this entry of 'depends' has no 'file'", "add 'file: PATH'");
  const auto kind = static_cast<DependencyKind>(reader.choice(text["kind"], {"build", "runtime", "test"}).value_or(0));
  const bool reverse = reader.flag(text["reverse"], false);
  const std::optional<GraphKey> key = read_graph_key(reader, text["key"]);
  const std::optional<std::string> path = reader.path(text["file"]);
  const ParsedFile* file =
      path ? open_file(loader, loader.commit->graph_files, *path, text["file"].place, "graph file") : nullptr;
  if (file == nullptr || !key) return;
  map.resolved_files.try_emplace(*path, ResolvedFile{ResolvedFile::Kind::graph, *path});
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

void mark_discovered(Loader& loader) {
  Map& map = loader.map;
  for (const PackageId package : loader.discovered) map.packages[package].is_discovered = true;
  for (const std::string& name : loader.commit->later_packages) {
    const PackageId id = *find_package(map, name);
    map.packages[id].is_discovered = true;
    if (is_given(loader.package_texts[id.index]["root"])) continue;
    for (const UnitId unit : map.packages[id].units) map.units[unit].retired = true;
  }
}

void add_resolved_files(Loader& loader) {
  Map& map = loader.map;
  for (auto& [path, graph] : map.resolved_files) {
    for (const PackageId package : map.packages.ids()) graph.readers.push_back({package});
  }
  for (ResolvedFile& file : loader.found.files) {
    for (ResolvedFile::Reader& reader : file.readers) reader.package = loader.id_of_found[reader.package.index];
    const std::string path = file.path;
    map.resolved_files.try_emplace(path, std::move(file));
  }
}

}  // namespace

void add_found_edges(Loader& loader) {
  Map& map = loader.map;
  const Value& text = loader.document["discover"];
  mark_discovered(loader);
  FoundEdges edges;
  for (size_t index = 0; index < loader.found.packages.size(); ++index) {
    const FoundPackage& found = loader.found.packages[index];
    map.packages[loader.id_of_found[index]].manager_name = found.manager_name;
    for (const Dependency<PackageId>& edge : found.depends)
      note_edge(edges, loader.id_of_found[index], {loader.id_of_found[edge.on.index], edge.kind, text.key_place});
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
  add_resolved_files(loader);
}

}  // namespace ciplan
