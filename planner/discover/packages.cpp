// Makes a package of the projects in each directory, and names it.
#include <algorithm>
#include <cctype>

#include "discover/steps.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::discover {
namespace {

std::string as_package_name(std::string_view text) {
  std::string name;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, std::max<size_t>(1, utf8_length(text)));
    const auto first = static_cast<uint8_t>(character[0]);
    // Blanks and control marks hide behind these two lead bytes.
    const bool wide_letter = character.size() > 1 && first != 0xc2 && first != 0xe2 && character != "\u3000";
    if (wide_letter || std::isalnum(first) != 0 || character.find_first_of("@/._-") == 0) {
      name += character;
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
    text.remove_prefix(character.size());
  }
  name.erase(0, name.find_first_not_of('-'));
  name.erase(name.find_last_not_of('-') + 1);
  constexpr size_t most_bytes = 240;  // A number may have to be added.
  if (name.size() > most_bytes) name = shorten(name, most_bytes / 4);
  return name.empty() ? "package" : name;
}

std::string preferred_name(const Package& package, const Survey& survey) {
  for (const size_t project : package.projects) {
    const Manifest& manifest = survey.projects[project].manifest;
    const std::string& name = manifest.short_name.empty() ? manifest.name : manifest.short_name;
    if (!name.empty()) return as_package_name(name);
  }
  return as_package_name(package.root.empty() ? "top" : file_name(package.root));
}

// Packages that would share a name all go by their roots, so that none is mistaken for the other.
void name_packages(const std::vector<Package*>& packages, const Survey& survey, std::set<std::string>& taken) {
  std::map<std::string, size_t> wanted_by;
  for (Package* package : packages) {
    package->name = preferred_name(*package, survey);
    ++wanted_by[package->name];
  }
  std::vector<Package*> renamed;
  for (Package* package : packages) {
    if (wanted_by[package->name] > 1 || !taken.insert(package->name).second) renamed.push_back(package);
  }
  for (Package* package : renamed) {
    const std::string stem = package->root.empty() ? package->name : as_package_name(package->root);
    package->name = stem;
    for (size_t number = 2; !taken.insert(package->name).second; ++number) package->name = concat(stem, '-', number);
  }
}

// A package that has no manifest of its own takes no name from one that has.
void name_all_packages(Discovered& found) {
  std::vector<Package*> declared;
  std::vector<Package*> opaque;
  std::vector<Package*> implied;
  for (Package& package : found.packages) {
    const Project& first = found.survey.projects[package.projects.front()];
    if (first.part_of || first.is_fallback) {
      implied.push_back(&package);
    } else if (!is_only_a_root(first.manifest)) {
      (first.manifest.ecosystem->is_opaque ? opaque : declared).push_back(&package);
    }
  }
  std::set<std::string> taken(reserved_names.begin(), reserved_names.end());
  name_packages(declared, found.survey, taken);
  name_packages(opaque, found.survey, taken);
  name_packages(implied, found.survey, taken);
}

std::vector<Package> group_by_directory(const Survey& survey) {
  std::map<std::string, Package> by_root;
  for (size_t index = 0; index < survey.projects.size(); ++index) {
    const Manifest& manifest = survey.projects[index].manifest;
    if (!survey.projects[index].is_package) continue;
    if (printable(manifest.directory) != manifest.directory) {
      throw Error(Exit::bad_input,
                  concat("the directory ", in_quotes(manifest.directory), " has a name that a map cannot hold"),
                  "rename it, or pass over it with --exclude");
    }
    Package& package = by_root.try_emplace(manifest.directory, Package{manifest.directory}).first->second;
    package.projects.push_back(index);
    package.links_program |= manifest.links_program;
    if (package.manager_name.empty()) package.manager_name = manifest.name;
  }
  std::vector<Package> packages;
  packages.reserve(by_root.size());
  for (auto& [root, package] : by_root) {
    std::ranges::stable_partition(package.projects,
                                  [&](size_t at) { return !survey.projects[at].manifest.ecosystem->is_opaque; });
    packages.push_back(std::move(package));
  }
  return packages;
}

std::string_view guess_behind(Certainty certainty) {
  if (certainty == Certainty::possible) return "a manifest could not be read in full";
  return certainty == Certainty::likely ? "a path or a command in its files, or a patch, may lead there" : "";
}

std::vector<Edge> edges_of(const Discovered& found, size_t index) {
  std::map<size_t, Edge> edges;
  for (const size_t project : found.packages[index].projects) {
    for (const LocalDependency& dependency : found.survey.projects[project].dependencies) {
      const Requirement& requirement = dependency.requirement;
      for (const size_t target : dependency.projects) {
        const size_t other = found.package_of(target);
        if (other == index) continue;
        Edge edge = {
            other, requirement.purpose, {requirement.file, requirement.place}, guess_behind(requirement.certainty)};
        Edge& known = edges.try_emplace(other, edge).first->second;
        edge.is_installed = known.is_installed || (!requirement.is_for_development && edge.purpose != Purpose::test);
        known.is_installed = edge.is_installed;
        const bool is_surer = edge.purpose == known.purpose && edge.guess.empty() && !known.guess.empty();
        if (edge.purpose > known.purpose || is_surer) known = std::move(edge);
      }
    }
  }
  for (const size_t project : found.packages[index].projects) {
    for (const size_t target : found.survey.projects[project].imported) {
      const auto edge = edges.find(found.package_of(target));
      if (edge != edges.end()) edge->second.is_bundled = !edge->second.is_installed;
    }
  }
  std::vector<Edge> sorted;
  sorted.reserve(edges.size());
  for (auto& [other, edge] : edges) sorted.push_back(std::move(edge));
  return sorted;
}

// An inner root takes its files from the outer package, which may well build them, as it would a native extension.
// Workspaces keep their own kind apart.
void add_edge_from_outer_package(Discovered& found, size_t index) {
  const Package& inner = found.packages[index];
  const std::optional<size_t> outer = inner.root.empty() ? std::nullopt : found.owner_of(parent_directory(inner.root));
  if (!outer) return;
  Package& package = found.packages[*outer];
  const auto manifest_of = [&](size_t project) -> const Manifest& { return found.survey.projects[project].manifest; };
  const Manifest& first = manifest_of(inner.projects.front());
  const auto place = std::ranges::lower_bound(package.depends, index, {}, &Edge::on);
  const bool is_known = place != package.depends.end() && place->on == index;
  // A root that the map lists is meant to hold all that has no manifest of its own.
  const bool is_apart_from_root = is_only_a_root(manifest_of(package.projects.front())) &&
                                  !found.survey.projects[inner.projects.front()].is_fallback;
  if (is_known || is_only_a_root(first) || is_apart_from_root) return;
  const bool kept_apart = std::ranges::all_of(inner.projects, [&](size_t at) {
    const Ecosystem* ecosystem = manifest_of(at).ecosystem;
    const auto is_same_kind = [&](size_t other) { return manifest_of(other).ecosystem == ecosystem; };
    return std::ranges::any_of(package.projects, is_same_kind) &&
           (found.survey.projects[at].workspace || ecosystem->keeps_nested_apart);
  });
  const std::string_view below = path_below(inner.root, package.root);
  const auto is_among_tests = [&](size_t at) { return is_test_folder(*manifest_of(at).ecosystem, below); };
  const bool needs_outer = std::ranges::binary_search(inner.depends, *outer, {}, &Edge::on);
  if (!kept_apart && !needs_outer && !is_within(below, "docs")) {
    package.depends.insert(place, {index, Purpose::build, {first.path}, "it lies inside this package"});
  } else if (std::ranges::any_of(package.projects, is_among_tests)) {
    package.depends.insert(place, {index, Purpose::test, {first.path}, "it lies among the tests"});
  }
}

// A package of another kind that holds the whole may build any of its parts, however deep.
void add_edge_to_part(Discovered& found, size_t part) {
  const std::vector<Project>& projects = found.survey.projects;
  const Manifest& whole = projects[*projects[part].part_of].manifest;
  const auto is_other_kind = [&](size_t at) {
    return projects[at].manifest.ecosystem != whole.ecosystem && !is_only_a_root(projects[at].manifest);
  };
  std::optional<size_t> outer = found.owner_of(whole.directory);
  while (outer && std::ranges::none_of(found.packages[*outer].projects, is_other_kind)) {
    const std::string& root = found.packages[*outer].root;
    outer = root.empty() ? std::nullopt : found.owner_of(parent_directory(root));
  }
  const size_t inner = found.package_of(part);
  if (!outer || std::ranges::binary_search(found.packages[inner].depends, *outer, {}, &Edge::on)) return;
  std::vector<Edge>& edges = found.packages[*outer].depends;
  const auto place = std::ranges::lower_bound(edges, inner, {}, &Edge::on);
  if (place == edges.end() || place->on != inner)
    edges.insert(place, {inner, Purpose::build, {whole.path}, "it lies inside this package"});
}

}  // namespace

void add_packages(Discovered& found) {
  found.packages = group_by_directory(found.survey);
  name_all_packages(found);
  for (size_t index = 0; index < found.packages.size(); ++index) found.packages[index].depends = edges_of(found, index);
  for (size_t index = 0; index < found.packages.size(); ++index) add_edge_from_outer_package(found, index);
  for (size_t project = 0; project < found.survey.projects.size(); ++project) {
    if (found.survey.projects[project].part_of) add_edge_to_part(found, project);
  }
}

std::vector<size_t> packages_served_by(const Discovered& found, size_t root) {
  std::set<size_t> packages;
  for (const size_t project : packages_sharing(found.survey, root)) packages.insert(found.package_of(project));
  if (const auto holder = found.owner_of(found.survey.projects[root].manifest.directory)) packages.insert(*holder);
  return {packages.begin(), packages.end()};
}

}  // namespace ciplan::discover
