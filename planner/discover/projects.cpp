// A manifest is kept unless a folder's name marks it as a fixture or its workspace excludes it. Keeping one keeps the
// members of its workspace and whatever its paths lead to, wherever they lie. Names such as test/ and examples/ prove
// little, so those manifests get a second look: one that is tied to a kept package is kept too.
#include "discover/projects.h"

#include <algorithm>

#include "discover/manifest_files.h"
#include "ecosystems/lockfile.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::discover {
namespace {

using ecosystems::Workspace;

// How strongly the names along a directory say that it is no package of the repository's own.
enum class Suspicion : uint8_t {
  none,
  last_name,  // Only its own name, which a package may well have.
  tests,      // It lies among tests or examples.
  fixture,
};

Suspicion suspicion_of(std::string_view directory) {
  static const Glob fixtures(
      "{.*,*\\{\\{*,{,*[-_]}fixture{,s},__{fixtures,mocks,tests}__,test{,-,_}data,{,_}vendor{,ed},third{,-,_}party,"
      "3rdparty,venv}");
  static const Glob tests("{test,example,sample}{,s}");
  static const Glob outputs("{template{,s},template-*,extern{,al},dist,target}");
  Suspicion suspicion = Suspicion::none;
  const std::vector<std::string_view> names = split(directory, '/');
  for (size_t at = 0; at < names.size(); ++at) {
    const std::string name = lowercase(names[at]);
    const bool is_last = at + 1 == names.size();
    if (fixtures.matches(name) || (!is_last && outputs.matches(name))) return Suspicion::fixture;
    if (tests.matches(name) || outputs.matches(name))
      suspicion = std::max(suspicion, is_last ? Suspicion::last_name : Suspicion::tests);
  }
  return suspicion;
}

bool is_excluded_part(const SurveyOptions& options, const Manifest& part) {
  const std::string manifest = join_path(part.directory, file_name(part.path));
  return options.where && names_manifest(options.where->excluded, manifest, part.directory);
}

// Adds the packages into which an ecosystem splits a project, as Go does a module. Each is installed as the project is.
void add_parts(const Tree& tree, const SurveyOptions& options, std::vector<Project>& projects) {
  // What a map says of a package is meant for all the code below its root.
  ecosystems::Folders undivided(options.roots.begin(), options.roots.end());
  for (size_t index = 0, wholes = projects.size(); index < wholes; ++index) {
    Manifest& manifest = projects[index].manifest;
    if (manifest.ecosystem->split == nullptr) continue;
    if (options.names.contains(manifest.short_name) || options.names.contains(manifest.directory))
      undivided.insert(manifest.directory);
    // The names of its parts are then unknown.
    manifest.has_unknown_name |= !manifest.errors.empty();
    std::vector<Manifest> parts = manifest.ecosystem->split(tree, manifest, undivided);
    if (manifest.is_divided) projects[index].is_package = manifest.is_package;
    for (Manifest& part : parts) {
      if (is_excluded_part(options, part)) continue;
      const Project& whole = projects[index];
      projects.push_back({std::move(part), true, whole.workspace, whole.installer, whole.is_locked, index});
    }
  }
}

ecosystems::Folders roots_of_packages(const std::vector<Project>& projects) {
  ecosystems::Folders roots;
  for (const Project& project : projects) {
    if (project.is_package) roots.insert(project.manifest.directory);
  }
  return roots;
}

class ProjectFinder {
 public:
  ProjectFinder(const Tree& tree, const SurveyOptions& options)
      : tree_(tree),
        options_(options),
        manifests_(find_manifests(tree)),
        fallbacks_(find_fallbacks(tree, options.where)),
        roots_(options.roots.begin(), options.roots.end()) {
    if (options.where) roots_.merge(narrow_search(*options.where, manifests_));
  }

  Survey run() {
    std::vector<std::pair<ProjectKey, Suspicion>> suspects;
    for (const auto& [key, path] : manifests_) {
      if (kept_.contains(key) || key.second->is_opaque) continue;
      const Suspicion suspicion = suspicion_of(key.first);
      if (roots_.contains(key.first) || (suspicion == Suspicion::none && !is_left_out_of_workspace(key))) {
        keep(key);
      } else if (suspicion == Suspicion::last_name || suspicion == Suspicion::tests) {
        suspects.emplace_back(key, suspicion);
      }
    }
    for (size_t resolved = 0; resolved < projects_.size();) {
      // A path can lead to a manifest that was passed over, so the list grows meanwhile.
      for (; resolved < projects_.size(); ++resolved) resolve_project(resolved);
      for (const auto& [key, suspicion] : suspects) {
        if (!kept_.contains(key) && !is_left_out_of_workspace(key) && is_tied_to_kept(key, suspicion))
          keep_with_workspace(key);
      }
    }
    keep_opaque_builds();
    add_parts(tree_, options_, projects_);
    keep_fallbacks();
    Survey survey{std::move(projects_)};
    for (const auto& [key, path] : manifests_) {
      if (!kept_.contains(key) && !key.second->is_opaque) survey.passed_over.push_back(path);
    }
    return survey;
  }

 private:
  // Reads a manifest without keeping it.
  Manifest& peek(const ProjectKey& key) {
    auto found = peeked_.find(key);
    if (found == peeked_.end()) found = peeked_.emplace(key, read_manifest(tree_, key, manifests_.at(key))).first;
    return found->second;
  }

  // Whether an outer build has it as a part: one of the same tool, or a package that drives such builds.
  bool is_part_of_outer_build(const ProjectKey& key, const ecosystems::Folders& package_roots) {
    const Manifest& manifest = peek(key);
    for (std::string_view above = key.first; !above.empty();) {
      if (manifest.may_be_inner_build && package_roots.contains(above)) return true;
      above = parent_directory(above);
      const auto outer = kept_.find({std::string(above), key.second});
      if (outer != kept_.end() && projects_[outer->second].manifest.tool == manifest.tool) return true;
    }
    return false;
  }

  void keep_opaque_builds() {
    const ecosystems::Folders package_roots = roots_of_packages(projects_);
    const size_t first = projects_.size();
    for (const auto& [key, path] : manifests_) {
      if (!key.second->is_opaque || kept_.contains(key)) continue;
      const bool is_own = suspicion_of(key.first) == Suspicion::none && !is_part_of_outer_build(key, package_roots);
      if (is_own || roots_.contains(key.first)) keep(key);
    }
    for (size_t index = first; index < projects_.size(); ++index) resolve_project(index);
  }

  [[nodiscard]] bool may_be_fallback(const ProjectKey& key, const ecosystems::Folders& package_roots) const {
    const auto& [directory, ecosystem] = key;
    if (kept_.contains(key) || package_roots.contains(directory)) return false;
    if (roots_.contains(directory)) return true;
    // A workspace's tool takes its members wherever they are.
    const Suspicion most = ecosystem->installed_by.empty() ? Suspicion::none : Suspicion::tests;
    if (suspicion_of(directory) > most) return false;
    if (!ecosystem->yields_to_outer_package) return true;
    // Beside the root of a workspace, such a file is for the whole repository.
    if (directory.empty()) return kept_.empty() || !kept_.begin()->first.first.empty();
    for (std::string_view above = directory; !above.empty(); above = parent_directory(above)) {
      if (package_roots.contains(above) || roots_.contains(std::string(above)) || above == "doc" || above == "docs")
        return false;
    }
    return true;
  }

  void keep_fallbacks() {
    ecosystems::Folders package_roots = roots_of_packages(projects_);
    size_t resolved = projects_.size();
    for (const ManifestPaths& found : fallbacks_) {
      for (const auto& [key, path] : found) {
        if (!may_be_fallback(key, package_roots)) continue;
        manifests_.emplace(key, path);
        keep(key);
        projects_[kept_.at(key)].is_fallback = true;
        package_roots.insert(key.first);
      }
    }
    for (; resolved < projects_.size(); ++resolved) resolve_project(resolved);
  }

  bool is_left_out_of_workspace(const ProjectKey& key) {
    const auto excludes = [&](size_t root) {
      const Manifest& manifest = projects_[root].manifest;
      return manifest.ecosystem == key.second && is_within(key.first, manifest.directory) &&
             manifest.workspace->excludes(key.first);
    };
    return std::ranges::any_of(workspaces_, excludes) && !peek(key).workspace;
  }

  // Whether it takes a kept package by its path, has a name that one asks for, or shares its parent folder with some.
  bool is_tied_to_kept(const ProjectKey& key, Suspicion suspicion) {
    const Manifest& manifest = peek(key);
    if (!manifest.errors.empty()) return false;
    const auto leads_to_kept = [&](const Requirement& requirement) {
      return requirement.path && kept_.contains({*requirement.path, key.second});
    };
    const auto value_leads_to_kept = [&](const auto& entry) { return leads_to_kept(entry.second); };
    const bool takes_kept_by_path = std::ranges::any_of(manifest.requirements, leads_to_kept) ||
                                    std::ranges::any_of(manifest.redirects, value_leads_to_kept) ||
                                    std::ranges::any_of(manifest.inheritable, value_leads_to_kept);
    const bool has_missing_name =
        asked_names_.contains({manifest.name, key.second}) && !names_.contains({manifest.name, key.second});
    const bool is_beside_packages = suspicion == Suspicion::last_name &&
                                    package_parents_.contains({std::string(parent_directory(key.first)), key.second});
    return takes_kept_by_path || has_missing_name || is_beside_packages;
  }

  void keep_with_workspace(const ProjectKey& key) {
    for (ProjectKey above = key; !above.first.empty();) {
      above.first.resize(parent_directory(above.first).size());
      if (manifests_.contains(above) && !kept_.contains(above) && peek(above).workspace) keep(above);
    }
    keep(key);
  }

  // Keeps a manifest, and those of its workspace's members.
  void keep(const ProjectKey& first) {
    std::vector<ProjectKey> waiting = {first};
    for (size_t next = 0; next < waiting.size(); ++next) {
      const ProjectKey key = waiting[next];
      if (!kept_.emplace(key, projects_.size()).second) continue;
      projects_.push_back({std::move(peek(key))});
      peeked_.erase(key);
      const std::optional<Workspace>& workspace = projects_.back().manifest.workspace;
      if (!workspace) continue;
      workspaces_.push_back(projects_.size() - 1);
      for (const auto& [other, path] : manifests_) {
        if (other.second == key.second && workspace->includes(other.first)) waiting.push_back(other);
      }
    }
  }

  // The ecosystem's own manifest in that directory, or else any other's.
  void keep_at(const std::string& directory, const Ecosystem* ecosystem) {
    const bool has_own = manifests_.contains({directory, ecosystem});
    for (const Ecosystem& other : ecosystems::all_ecosystems()) {
      if (has_own ? &other == ecosystem : manifests_.contains({directory, &other})) keep({directory, &other});
    }
  }

  // The roots of the workspaces that it is a member of, the nearest first.
  [[nodiscard]] std::vector<size_t> workspaces_of(const Manifest& member) const {
    std::vector<size_t> found;
    const auto is_named = [&](size_t root) {
      return projects_[root].manifest.directory == member.workspace_directory.value_or(member.directory);
    };
    for (const size_t index : workspaces_) {
      const Manifest& root = projects_[index].manifest;
      if (root.ecosystem != member.ecosystem && root.ecosystem->name != member.ecosystem->installed_by) continue;
      const bool implied = root.workspace->takes_all_below && is_within(member.directory, root.directory) &&
                           !root.workspace->excludes(member.directory);
      if (is_named(index) || implied || root.workspace->includes(member.directory)) found.push_back(index);
    }
    std::ranges::stable_sort(found, std::greater<>(), [&](size_t root) {
      return std::pair(is_named(root), projects_[root].manifest.directory.size());
    });
    // Such a workspace ends at the next one.
    if (!found.empty() && projects_[found[0]].manifest.workspace->takes_all_below) found.resize(1);
    return found;
  }

  // What a requirement stands for, once the inheritable entries and the redirects of these projects are applied.
  [[nodiscard]] std::vector<Requirement> locate(Requirement requirement, const std::vector<size_t>& governing) const {
    const auto meaning = [&](const Requirement& entry) {
      Requirement meant = requirement;
      meant.name = entry.name;
      meant.path = entry.path;
      meant.in_workspace = entry.in_workspace;
      return meant;
    };
    for (const size_t index : governing) {
      const auto& entries = projects_[index].manifest.inheritable;
      const auto entry = entries.find(requirement.inherits);
      if (entry == entries.end()) continue;
      requirement = meaning(entry->second);
      break;
    }
    std::vector<Requirement> located;
    for (const size_t index : governing) {
      const auto [first, last] = projects_[index].manifest.redirects.equal_range(requirement.name);
      for (auto entry = first; entry != last && !requirement.path; ++entry) located.push_back(meaning(entry->second));
    }
    if (located.empty()) located.push_back(std::move(requirement));
    return located;
  }

  // Gives a kept project its workspace and its installer, applies what those say to its requirements, and keeps the
  // manifests that its paths lead to.
  void resolve_project(size_t index) {
    Project& project = projects_[index];
    std::vector<size_t> governing = workspaces_of(project.manifest);
    if (!governing.empty()) project.workspace = governing[0];
    if (project.workspace != index) governing.push_back(index);
    const auto locked = std::ranges::find_if(
        governing, [&](size_t at) { return !lockfiles_beside(tree_, projects_[at].manifest).empty(); });
    project.installer = locked != governing.end() ? *locked : governing[0];
    project.is_locked = locked != governing.end();
    project.is_package = is_package(project.manifest);

    Manifest& manifest = project.manifest;
    const Ecosystem* ecosystem = manifest.ecosystem;
    std::vector<Requirement> located;
    for (Requirement& requirement : manifest.requirements) {
      std::ranges::move(locate(std::move(requirement), governing), std::back_inserter(located));
    }
    manifest.requirements = std::move(located);
    names_.emplace(manifest.name, ecosystem);
    const std::string parent(parent_directory(manifest.directory));
    if (project.is_package && !project.workspace && !manifests_.contains({parent, ecosystem}))
      package_parents_.emplace(parent, ecosystem);

    std::vector<std::string> paths;
    for (const Requirement& requirement : manifest.requirements) {
      if (requirement.form != Requirement::Form::package) continue;
      if (requirement.path) paths.push_back(*requirement.path);
      // With a workspace or a lockfile, a name that no member has comes from the registry.
      const bool by_name = !requirement.path && !requirement.name.empty() && ecosystem->resolves_names;
      if (by_name && !project.workspace && locked == governing.end()) asked_names_.emplace(requirement.name, ecosystem);
    }
    for (const auto& [name, redirect] : manifest.redirects) {
      if (redirect.path && (ecosystem->redirects_third_parties || manifest.unknown_requirements))
        paths.push_back(*redirect.path);
    }
    for (const std::string& path : paths) keep_at(path, ecosystem);
  }

  // Whether no deeper manifest of the same ecosystem holds the file.
  [[nodiscard]] bool is_own_file(const Manifest& manifest, std::string_view path) const {
    for (path = parent_directory(path); path != manifest.directory; path = parent_directory(path)) {
      if (manifests_.contains({std::string(path), manifest.ecosystem})) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_package(const Manifest& manifest) const {
    // The caller knows of a package here, so what the manifest requires is required for it.
    if (roots_.contains(manifest.directory) && !manifest.workspace && !manifest.requirements.empty()) return true;
    if (manifest.only_with_code.empty()) return manifest.is_package;
    const Glob code(manifest.only_with_code);
    return std::ranges::any_of(tree_.below(manifest.directory), [&](const ListedFile& file) {
      return code.matches(path_below(file.path, manifest.directory)) && is_own_file(manifest, file.path);
    });
  }

  const Tree& tree_;
  const SurveyOptions& options_;
  ManifestPaths manifests_;
  std::vector<ManifestPaths> fallbacks_;
  std::set<std::string> roots_;
  std::map<ProjectKey, Manifest> peeked_;
  std::map<ProjectKey, size_t> kept_;
  std::vector<Project> projects_;
  std::vector<size_t> workspaces_;
  std::set<ProjectKey> package_parents_;  // Folders that hold packages side by side, and are none themselves.
  std::set<std::pair<std::string, const Ecosystem*>> names_;
  std::set<std::pair<std::string, const Ecosystem*>> asked_names_;
};

// A map that lists the folder of a whole build, and not its projects, has jobs there that build them all.
void add_edges_to_unlisted(const std::vector<std::string>& listed, std::vector<Project>& projects) {
  const std::set<std::string_view> roots(listed.begin(), listed.end());
  std::map<std::string_view, Manifest*> outer;
  for (Project& project : projects) {
    if (project.is_package && roots.contains(project.manifest.directory))
      outer.emplace(project.manifest.directory, &project.manifest);
  }
  for (const Project& project : projects) {
    const Manifest& inner = project.manifest;
    if (!project.is_package || inner.ecosystem->read_all == nullptr) continue;
    std::string_view above = inner.directory;
    while (!above.empty() && !outer.contains(above)) above = parent_directory(above);
    if (above == inner.directory || !outer.contains(above)) continue;
    outer.at(above)->requirements.push_back(
        {.name = "", .file = inner.path, .path = inner.directory, .certainty = Certainty::likely});
  }
}

}  // namespace

Survey find_projects(const Tree& tree, const SurveyOptions& options) {
  Survey survey = ProjectFinder(tree, options).run();
  std::set<std::string> bare(options.roots.begin(), options.roots.end());
  for (const Project& project : survey.projects) {
    if (project.is_package) bare.erase(project.manifest.directory);
  }
  for (const std::string& root : bare) {
    const Manifest manifest = {
        .ecosystem = &ecosystems::ecosystem_of_unknown_builds(), .directory = root, .path = root};
    survey.projects.push_back({.manifest = manifest, .is_package = true, .installer = survey.projects.size()});
  }
  add_edges_to_unlisted(options.roots, survey.projects);
  return survey;
}

}  // namespace ciplan::discover
