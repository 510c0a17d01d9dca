// Some tools unify what all the members of a workspace ask of a dependency: Cargo builds it with all their features,
// and Go takes the highest version. So one member's manifest can change how another is built.
//
// Each dependency's name gets two nodes. One stands for what is asked of it, and leads to the same node of each member
// that passes requests on to it. The other stands for being built with it, and leads to the first and to the second
// nodes of its own dependencies. A member's digest is that of all that its requirements reach.
#include <algorithm>

#include "discover/steps.h"
#include "ecosystems/closures.h"
#include "support/graph.h"

namespace ciplan::discover {
namespace {

struct Asked {
  std::set<std::string_view> values = {};
  std::set<std::string_view> passed_on_by = {};
  std::set<std::string_view> needs = {};
  uint32_t number = 0;
};

using AskedByName = std::map<std::string_view, Asked>;

void add_locked_needs(const Tree& tree, const Manifest& root, AskedByName& names) {
  for (const std::string& path : lockfiles_beside(tree, root)) {
    try {
      const auto& closures = *tree.parsed(path, ecosystems::Closures::read);
      if (!closures) continue;
      const std::vector<ecosystems::Lockfile::Entry>& entries = closures->lockfile().entries;
      for (const ecosystems::Lockfile::Entry& entry : entries) {
        if (entry.local) continue;  // Its manifest tells its tests' needs from the others.
        for (const ecosystems::Lockfile::Edge& edge : entry.edges)
          names[entry.name].needs.insert(entries[edge.to].name);
      }
    } catch (const Error&) {
      continue;  // The survey has warned of it.
    }
  }
}

// By name: of what is asked of it, and of all that it is built with.
std::map<std::string_view, Digest> digest_requests(AskedByName& names) {
  for (const auto& [name, asked] : names) {
    for (const std::string_view other : asked.needs) names.try_emplace(other);
  }
  std::vector<Digest> own;
  for (auto& [name, asked] : names) {
    asked.number = static_cast<uint32_t>(own.size());
    Sha256 hash;
    for (const std::string_view value : asked.values) hash.text(value);
    own.insert(own.end(), {hash.text(name).digest(), Digest()});
  }
  std::vector<Graph::Edge> edges;
  for (const auto& [name, asked] : names) {
    for (const std::string_view member : asked.passed_on_by) edges.push_back({asked.number, names.at(member).number});
    edges.push_back({asked.number + 1, asked.number});
    for (const std::string_view other : asked.needs) edges.push_back({asked.number + 1, names.at(other).number + 1});
  }
  const std::vector<Digest> reachable = digest_reachable(Graph(own.size(), edges), own);
  std::map<std::string_view, Digest> digests;
  for (const auto& [name, asked] : names) digests.emplace(name, reachable[asked.number + 1]);
  return digests;
}

}  // namespace

Resolution resolve_unification(const Tree& tree, const Discovered& found, size_t root) {
  const std::vector<Project>& projects = found.survey.projects;
  const Manifest& workspace = projects[root].manifest;
  std::vector<size_t> members = {root};
  std::set<std::string_view> local;
  for (size_t index = 0; index < projects.size(); ++index) {
    if (projects[index].workspace != root) continue;
    if (index != root) members.push_back(index);
    local.insert(projects[index].manifest.name);
  }
  const bool unifies_all = workspace.ecosystem->unifies_all_third_parties;
  const auto node_of = [&](std::string_view name) { return unifies_all && !local.contains(name) ? "" : name; };

  Resolution resolution = {Resolution::Kind::unification, {}};
  AskedByName names;
  std::vector<std::string> qualified;  // Where all are united, a value needs the name of its dependency.
  for (const size_t member : members) {
    const Manifest& manifest = projects[member].manifest;
    if (!projects[member].part_of) resolution.paths.push_back(manifest.path);
    Asked& own = names[manifest.name.empty() ? "(root)" : std::string_view(manifest.name)];
    for (const Requirement& requirement : manifest.requirements) {
      names.try_emplace(node_of(requirement.name));
      if (requirement.purpose != Purpose::test) own.needs.insert(node_of(requirement.name));
    }
    for (const ecosystems::UnifiedRequest& request : manifest.unified_requests) {
      if (unifies_all && !local.contains(request.dependency))
        qualified.push_back(request.dependency + ' ' + request.value);
      if (!unifies_all) names[request.dependency].values.insert(request.value);
      if (request.is_passed_on) names[request.dependency].passed_on_by.insert(manifest.name);
    }
  }
  if (unifies_all) names[""].values.insert(qualified.begin(), qualified.end());
  if (std::ranges::all_of(names, [](const auto& entry) { return entry.second.values.empty(); })) return resolution;
  add_locked_needs(tree, workspace, names);

  const std::map<std::string_view, Digest> digests = digest_requests(names);
  for (const size_t member : members) {
    const Manifest& manifest = projects[member].manifest;
    if (!projects[member].is_package || manifest.name.empty()) continue;
    std::set<Digest> reached = {digests.at(manifest.name)};
    for (const Requirement& requirement : manifest.requirements) reached.insert(digests.at(node_of(requirement.name)));
    Sha256 hash;
    for (const Digest& digest : reached) hash.bytes(digest);
    resolution.readers.push_back({found.package_of(member), hash.digest()});
  }
  std::ranges::stable_sort(resolution.readers, {}, &Resolution::Reader::package);
  return resolution;
}

}  // namespace ciplan::discover
