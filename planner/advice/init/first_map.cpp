#include "advice/init/first_map.h"

#include <algorithm>
#include <cctype>

#include "advice/init/rules.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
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

std::string preferred_name(const FirstMap::Package& package, const ecosystems::Survey& survey) {
  for (const size_t project : package.projects) {
    const ecosystems::Manifest& manifest = survey.projects[project].manifest;
    const std::string& name = manifest.short_name.empty() ? manifest.name : manifest.short_name;
    if (!name.empty()) return as_package_name(name);
  }
  return as_package_name(package.root.empty() ? "top" : ecosystems::file_name(package.root));
}

// Packages that would share a name all go by their roots, so that none is mistaken for the other.
void name_packages(std::vector<FirstMap::Package>& packages, const ecosystems::Survey& survey) {
  std::set<std::string> taken = {"deps", "build_deps", "dependents", "all", "none"};
  std::map<std::string, size_t> wanted_by;
  for (FirstMap::Package& package : packages) {
    package.name = preferred_name(package, survey);
    ++wanted_by[package.name];
  }
  std::vector<FirstMap::Package*> renamed;
  for (FirstMap::Package& package : packages) {
    if (wanted_by[package.name] > 1 || !taken.insert(package.name).second) renamed.push_back(&package);
  }
  for (FirstMap::Package* package : renamed) {
    const std::string stem = package->root.empty() ? package->name : as_package_name(package->root);
    package->name = stem;
    for (size_t number = 2; !taken.insert(package->name).second; ++number) package->name = concat(stem, '-', number);
  }
}

std::vector<FirstMap::Package> group_by_directory(const ecosystems::Survey& survey) {
  std::map<std::string, FirstMap::Package> by_root;
  for (size_t index = 0; index < survey.projects.size(); ++index) {
    const ecosystems::Manifest& manifest = survey.projects[index].manifest;
    if (!survey.projects[index].is_package) continue;
    if (printable(manifest.directory) != manifest.directory) {
      throw Error(Exit::bad_input,
                  concat("the directory ", in_quotes(manifest.directory), " has a name that a map cannot hold"),
                  "rename it, or pass over it with --exclude");
    }
    FirstMap::Package& package =
        by_root.try_emplace(manifest.directory, FirstMap::Package{manifest.directory}).first->second;
    package.projects.push_back(index);
    package.ecosystems.insert(manifest.ecosystem);
    package.builds_site |= manifest.builds_site;
    package.tests_prose |= manifest.tests_prose;
  }
  std::vector<FirstMap::Package> packages;
  packages.reserve(by_root.size());
  for (auto& [root, package] : by_root) packages.push_back(std::move(package));
  return packages;
}

std::string_view guess_behind(ecosystems::Certainty certainty) {
  if (certainty == ecosystems::Certainty::possible) return "a manifest could not be read in full";
  return certainty == ecosystems::Certainty::likely ? "a path in its code, or a patch, may lead there" : "";
}

void add_declared_dependencies(FirstMap& map, size_t index, const ecosystems::Survey& survey) {
  for (const size_t project : map.packages[index].projects) {
    for (const ecosystems::LocalDependency& dependency : survey.projects[project].dependencies) {
      for (const size_t target : dependency.projects) {
        const size_t other = *map.owner_of(survey.projects[target].manifest.path);
        if (other == index) continue;
        const ecosystems::Requirement& requirement = dependency.requirement;
        const FirstMap::Dependency found{requirement.purpose, guess_behind(requirement.certainty)};
        FirstMap::Dependency& known = map.packages[index].depends.try_emplace(other, found).first->second;
        if (found.purpose > known.purpose || (found.purpose == known.purpose && found.guess.empty())) known = found;
      }
    }
  }
}

// An inner root takes its files from the outer package, which may well build them, as it would a native
// extension. Workspaces keep their own kind apart.
void add_guessed_dependency(FirstMap& map, size_t index, const ecosystems::Survey& survey) {
  const FirstMap::Package& inner = map.packages[index];
  const std::optional<size_t> outer = inner.root.empty() ? std::nullopt : map.owner_of(parent_directory(inner.root));
  if (!outer) return;
  FirstMap::Package& package = map.packages[*outer];
  const bool kept_apart = std::ranges::all_of(inner.projects, [&](size_t at) {
    const ecosystems::Project& project = survey.projects[at];
    const ecosystems::Ecosystem* ecosystem = project.manifest.ecosystem;
    return package.ecosystems.contains(ecosystem) && (project.workspace || ecosystem->keeps_nested_apart);
  });
  const std::string_view below = path_below(inner.root, package.root);
  const auto is_among_tests = [&](const ecosystems::Ecosystem* ecosystem) {
    return is_test_file(*ecosystem, concat(below, "/any"));
  };
  if (!kept_apart && !inner.depends.contains(*outer) && !is_within(below, "docs")) {
    package.depends.try_emplace(index, FirstMap::Dependency{ecosystems::Purpose::build, "it lies inside this package"});
  } else if (std::ranges::any_of(package.ecosystems, is_among_tests)) {
    package.depends.try_emplace(index, FirstMap::Dependency{ecosystems::Purpose::test, "it lies among the tests"});
  }
}

}  // namespace

std::optional<size_t> FirstMap::owner_of(std::string_view path) const {
  for (;; path = parent_directory(path)) {
    const auto found = std::ranges::lower_bound(packages, path, std::less<>(), &FirstMap::Package::root);
    if (found != packages.end() && found->root == path) return static_cast<size_t>(found - packages.begin());
    if (path.empty()) return std::nullopt;
  }
}

FirstMap make_first_map(const ecosystems::SourceTree& tree, const ecosystems::Survey& survey) {
  FirstMap map{.packages = group_by_directory(survey), .passed_over = survey.passed_over};
  name_packages(map.packages, survey);
  for (size_t index = 0; index < map.packages.size(); ++index) add_declared_dependencies(map, index, survey);
  for (size_t index = 0; index < map.packages.size(); ++index) add_guessed_dependency(map, index, survey);
  add_rules(map, tree, survey);
  return map;
}

}  // namespace ciplan
