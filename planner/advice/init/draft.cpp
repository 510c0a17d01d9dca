#include "advice/init/draft.h"

#include <algorithm>
#include <cctype>

#include "advice/init/draft_rules.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::manifests {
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

std::string preferred_name(const DraftPackage& package, const Survey& survey) {
  for (const size_t project : package.projects) {
    const Manifest& manifest = survey.projects[project].manifest;
    std::string_view name = manifest.name;
    if (manifest.ecosystem == Ecosystem::go) {
      const std::string_view last = file_name(name);
      name =
          last != name && last.starts_with('v') && is_digits(last.substr(1)) ? file_name(parent_directory(name)) : last;
    }
    if (!name.empty()) return as_package_name(name);
  }
  return as_package_name(package.root.empty() ? "top" : file_name(package.root));
}

// Packages that would share a name all go by their roots, so that none is mistaken for the other.
void name_packages(std::vector<DraftPackage>& packages, const Survey& survey) {
  std::set<std::string> taken = {"deps", "build_deps", "dependents", "all", "none"};
  std::map<std::string, size_t> wanted_by;
  for (DraftPackage& package : packages) {
    package.name = preferred_name(package, survey);
    ++wanted_by[package.name];
  }
  std::vector<DraftPackage*> renamed;
  for (DraftPackage& package : packages) {
    if (wanted_by[package.name] > 1 || !taken.insert(package.name).second) renamed.push_back(&package);
  }
  for (DraftPackage* package : renamed) {
    const std::string stem = package->root.empty() ? package->name : as_package_name(package->root);
    package->name = stem;
    for (size_t number = 2; !taken.insert(package->name).second; ++number) package->name = concat(stem, '-', number);
  }
}

std::vector<DraftPackage> group_by_directory(const Survey& survey) {
  std::map<std::string, DraftPackage> by_root;
  for (size_t index = 0; index < survey.projects.size(); ++index) {
    const Manifest& manifest = survey.projects[index].manifest;
    if (!survey.projects[index].is_package) continue;
    if (printable(manifest.directory) != manifest.directory) {
      throw Error(Exit::bad_input,
                  concat("the directory ", in_quotes(manifest.directory), " has a name that a map cannot hold"),
                  "rename it, or pass over it with --exclude");
    }
    DraftPackage& package = by_root.try_emplace(manifest.directory, DraftPackage{manifest.directory}).first->second;
    package.projects.push_back(index);
    package.ecosystems.insert(manifest.ecosystem);
    package.builds_site |= manifest.builds_site;
  }
  std::vector<DraftPackage> packages;
  packages.reserve(by_root.size());
  for (auto& [root, package] : by_root) packages.push_back(std::move(package));
  return packages;
}

void add_declared_dependencies(Draft& draft, size_t index, const Survey& survey) {
  for (const size_t project : draft.packages[index].projects) {
    for (const Link& link : survey.projects[project].links) {
      for (const size_t target : link.projects) {
        const size_t other = *draft.owner_of(survey.projects[target].manifest.path);
        if (other == index) continue;
        Need& need = draft.packages[index].depends[other].need;
        need = std::max(need, link.requirement.need);
      }
    }
  }
}

// An inner root takes its files from the outer package, which may well build them, as a Python package does
// its Rust extension. Workspaces, Cargo and Go keep their own kind apart.
void add_guessed_dependency(Draft& draft, size_t index, const Survey& survey) {
  const DraftPackage& inner = draft.packages[index];
  const std::optional<size_t> outer = inner.root.empty() ? std::nullopt : draft.owner_of(parent_directory(inner.root));
  if (!outer || inner.depends.contains(*outer)) return;
  DraftPackage& package = draft.packages[*outer];
  const bool kept_apart = std::ranges::all_of(inner.projects, [&](size_t at) {
    const Project& project = survey.projects[at];
    const Ecosystem ecosystem = project.manifest.ecosystem;
    return package.ecosystems.contains(ecosystem) &&
           (project.workspace || ecosystem == Ecosystem::cargo || ecosystem == Ecosystem::go);
  });
  if (!kept_apart && !is_within(path_below(inner.root, package.root), "docs")) {
    package.depends.try_emplace(index, DraftDependency{Need::build, true});
  }
}

}  // namespace

std::optional<size_t> Draft::owner_of(std::string_view path) const {
  for (;; path = parent_directory(path)) {
    const auto found = std::ranges::lower_bound(packages, path, std::less<>(), &DraftPackage::root);
    if (found != packages.end() && found->root == path) return static_cast<size_t>(found - packages.begin());
    if (path.empty()) return std::nullopt;
  }
}

Draft draft_map(const SourceTree& tree, const Survey& survey) {
  Draft draft{.packages = group_by_directory(survey), .passed_over = survey.passed_over};
  name_packages(draft.packages, survey);
  for (size_t index = 0; index < draft.packages.size(); ++index) add_declared_dependencies(draft, index, survey);
  for (size_t index = 0; index < draft.packages.size(); ++index) add_guessed_dependency(draft, index, survey);
  add_rules(draft, tree, survey);
  return draft;
}

}  // namespace ciplan::manifests
