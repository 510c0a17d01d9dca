#include "ecosystems/survey.h"

#include <algorithm>
#include <functional>

#include "ecosystems/discovery.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

bool is_development_extra(std::string_view extra) {
  static const Glob names("{test,tests,testing,dev,develop,development,doc,docs,lint,typing}{,-*}", GlobKind::text);
  return names.matches(extra);
}

class Surveyor {
 public:
  Surveyor(const SourceTree& tree, const SurveyOptions& options) : tree_(tree), manifests_(find_manifests(tree)) {
    std::erase_if(manifests_, [&](const auto& key) { return options.excluded.matches(key.second); });
    const std::set<std::string> roots(options.roots.begin(), options.roots.end());
    for (const auto& [key, path] : manifests_) {
      if (roots.contains(key.first) || (!looks_like_fixture(key.first) && !is_left_out_of_workspace(key, path))) {
        keep(key);
      }
    }
  }

  Survey finish() {
    // A path can lead to a manifest that was passed over, so the list grows meanwhile.
    for (size_t index = 0; index < projects_.size(); ++index) follow_paths(index);
    for (Project& project : projects_) project.is_package = is_package(project.manifest);
    for (size_t index = 0; index < projects_.size(); ++index) {
      const Manifest& manifest = projects_[index].manifest;
      if (!manifest.name.empty()) named_[{manifest.name, manifest.ecosystem}].push_back(index);
    }
    for (size_t index = 0; index < projects_.size(); ++index) {
      add_imports(index);
      for (const Requirement& requirement : projects_[index].manifest.requirements) link(index, requirement);
    }
    weaken_unused_extras();
    Survey survey{std::move(projects_), {}};
    for (const auto& [key, path] : manifests_) {
      if (!kept_.contains(key)) survey.passed_over.push_back(path);
    }
    return survey;
  }

 private:
  [[nodiscard]] bool is_left_out_of_workspace(const ProjectKey& key, const std::string& path) const {
    const auto excludes = [&](size_t root) {
      const Manifest& manifest = projects_[root].manifest;
      return manifest.ecosystem == key.second && is_within(key.first, manifest.directory) &&
             manifest.workspace->excludes(key.first);
    };
    return std::ranges::any_of(workspaces_, excludes) && !read_manifest(tree_, key, path).workspace;
  }

  // Reads a manifest, and those of its workspace's members.
  size_t keep(const ProjectKey& first) {
    std::vector<ProjectKey> waiting = {first};
    for (size_t next = 0; next < waiting.size(); ++next) {
      const ProjectKey key = waiting[next];
      if (!kept_.emplace(key, projects_.size()).second) continue;
      projects_.push_back({read_manifest(tree_, key, manifests_.at(key))});
      const std::optional<Workspace>& workspace = projects_.back().manifest.workspace;
      if (!workspace) continue;
      workspaces_.push_back(projects_.size() - 1);
      for (const auto& [other, path] : manifests_) {
        if (other.second == key.second && workspace->includes(other.first)) waiting.push_back(other);
      }
    }
    return kept_.at(first);
  }

  [[nodiscard]] std::optional<size_t> find_workspace(const Manifest& member) const {
    std::optional<size_t> nearest;
    for (const size_t index : workspaces_) {
      const Manifest& root = projects_[index].manifest;
      if (root.ecosystem != member.ecosystem) continue;
      if (root.directory == member.workspace_directory.value_or(member.directory)) return index;
      const bool implied = root.workspace->takes_all_below && is_within(member.directory, root.directory) &&
                           !root.workspace->excludes(member.directory);
      if (!implied && !root.workspace->includes(member.directory)) continue;
      if (!nearest || root.directory.size() > projects_[*nearest].manifest.directory.size()) nearest = index;
    }
    return nearest;
  }

  static void locate(Requirement& requirement, Manifest& manifest, const Manifest& root) {
    if (requirement.inherited) {
      const auto inherited = root.inheritable.find(requirement.name);
      if (inherited == root.inheritable.end()) return;
      requirement.name = inherited->second.name;
      requirement.path = inherited->second.path;
      requirement.inherited = false;
    }
    for (const Manifest* source : {static_cast<const Manifest*>(&manifest), &root}) {
      const auto redirect = source->redirects.find(requirement.name);
      if (!requirement.path && redirect != source->redirects.end()) requirement.path = redirect->second;
    }
  }

  // The package manager's own manifest in that directory, or else any other's.
  std::vector<size_t> keep_at(const std::string& directory, const Ecosystem* ecosystem) {
    if (manifests_.contains({directory, ecosystem})) return {keep({directory, ecosystem})};
    std::vector<size_t> found;
    for (auto key = manifests_.lower_bound({directory, all_ecosystems().data()}); key != manifests_.end(); ++key) {
      if (key->first.first != directory) break;
      found.push_back(keep(key->first));
    }
    return found;
  }

  void follow_paths(size_t index) {
    const std::optional<size_t> workspace = projects_[index].workspace = find_workspace(projects_[index].manifest);
    for (size_t at = 0; at < projects_[index].manifest.requirements.size(); ++at) {
      Manifest& manifest = projects_[index].manifest;
      locate(manifest.requirements[at], manifest, projects_[workspace.value_or(index)].manifest);
      const std::optional<std::string> path = manifest.requirements[at].path;
      if (path) keep_at(*path, manifest.ecosystem);
    }
  }

  // Whether no deeper manifest of the same package manager holds the file.
  [[nodiscard]] bool is_own_file(const Manifest& manifest, std::string_view path) const {
    for (path = parent_directory(path); path != manifest.directory; path = parent_directory(path)) {
      if (manifests_.contains({std::string(path), manifest.ecosystem})) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_package(const Manifest& manifest) const {
    if (manifest.only_with_code.empty()) return manifest.is_package;
    const Glob code(manifest.only_with_code);
    return std::ranges::any_of(tree_.below(manifest.directory), [&](const std::string& path) {
      return code.matches(path_below(path, manifest.directory)) && is_own_file(manifest, path);
    });
  }

  // In a workspace, a package can import another without requiring it.
  void add_imports(size_t index) {
    Manifest& manifest = projects_[index].manifest;
    if (manifest.ecosystem->imports == nullptr || !projects_[index].workspace || !projects_[index].is_package) return;
    std::set<std::pair<std::string, Purpose>> known;
    for (const std::string& path : tree_.below(manifest.directory)) {
      if (!path.ends_with(manifest.ecosystem->source_suffix)) continue;
      if (!is_own_file(manifest, path)) continue;
      try {
        for (Requirement& import :
             manifest.ecosystem->imports(tree_.read(path), path_below(path, manifest.directory))) {
          while (!import.name.empty() && !named_.contains({import.name, manifest.ecosystem})) {
            import.name.resize(parent_directory(import.name).size());
          }
          if (known.emplace(import.name, import.purpose).second) manifest.requirements.push_back(std::move(import));
        }
      } catch (const Error& error) {
        manifest.warnings.push_back(error.problems().front());
      }
    }
  }

  [[nodiscard]] std::vector<size_t> find_by_name(size_t index, const std::string& name) const {
    const Project& project = projects_[index];
    const auto found = named_.find({name, project.manifest.ecosystem});
    if (found == named_.end() || !project.manifest.ecosystem->resolves_names) return {};
    std::vector<size_t> candidates = found->second;
    const auto prefer = [&](const auto& wanted) {
      if (std::ranges::any_of(candidates, wanted)) std::erase_if(candidates, std::not_fn(wanted));
    };
    prefer([&](size_t other) { return projects_[other].is_package; });
    prefer([&](size_t other) { return other == index; });
    prefer([&](size_t other) { return project.workspace && projects_[other].workspace == project.workspace; });
    return candidates;
  }

  // A path may also lead into a submodule, which is listed as one file.
  [[nodiscard]] std::optional<std::string> find_listed(std::string_view path) const {
    if (!path.empty() && !tree_.below(path).empty()) return std::string(path);
    while (!path.empty() && !tree_.has(path)) path = parent_directory(path);
    return path.empty() ? std::nullopt : std::optional<std::string>(path);
  }

  void link(size_t index, Requirement requirement) {
    Manifest& manifest = projects_[index].manifest;
    const auto warn = [&](std::string message) {
      manifest.warnings.push_back({std::move(message), "if a package of this repository is meant, list it in the map",
                                   requirement.file, requirement.place});
    };
    std::vector<size_t> targets;
    if (const std::optional<std::string> path = requirement.path) {
      targets = keep_at(*path, manifest.ecosystem);
      if (targets.empty()) requirement.path = find_listed(*path);
      if (!requirement.path) {
        warn(path->empty() ? "the dependency's path is the top, which holds no package"
                           : concat("the dependency's path ", in_quotes(*path), " is not in the repository"));
      }
    }
    if (!requirement.path) targets = find_by_name(index, requirement.name);
    if (targets.empty() && !requirement.path) {
      if ((requirement.in_workspace || requirement.inherited) && !has_unread_manifest()) {
        warn(concat(in_quotes(requirement.name), " is to come from the workspace, which does not have it"));
      }
      return;
    }
    const bool itself = targets == std::vector{index};
    const bool for_development = requirement.purpose == Purpose::test || is_development_extra(requirement.of_extra);
    if (std::ranges::any_of(requirement.extras, is_development_extra) && !(itself && for_development)) {
      asked_for_development_extra_.insert(targets.begin(), targets.end());
    }
    if (itself) return;
    for (const size_t target : targets) projects_[target].is_package = true;
    projects_[index].dependencies.push_back({std::move(requirement), std::move(targets)});
  }

  [[nodiscard]] bool has_unread_manifest() const {
    return std::ranges::any_of(projects_, [](const Project& project) { return !project.manifest.errors.empty(); });
  }

  // An extra such as `test` reaches the package's dependents only if one of them asks for it.
  void weaken_unused_extras() {
    for (size_t index = 0; index < projects_.size(); ++index) {
      if (asked_for_development_extra_.contains(index)) continue;
      for (LocalDependency& dependency : projects_[index].dependencies) {
        if (is_development_extra(dependency.requirement.of_extra)) dependency.requirement.purpose = Purpose::test;
      }
    }
  }

  const SourceTree& tree_;
  std::map<ProjectKey, std::string> manifests_;
  std::map<ProjectKey, size_t> kept_;
  std::vector<Project> projects_;
  std::vector<size_t> workspaces_;
  std::map<std::pair<std::string, const Ecosystem*>, std::vector<size_t>> named_;
  std::set<size_t> asked_for_development_extra_;
};

}  // namespace

Survey survey_repository(const SourceTree& tree, const SurveyOptions& options) {
  return Surveyor(tree, options).finish();
}

bool lends_dependencies(const Project& project) {
  return project.manifest.ecosystem->lends_root_dependencies && project.manifest.workspace && !project.is_package;
}

std::vector<std::string> workspace_files(const SourceTree& tree, const Manifest& root) {
  std::vector<std::string> paths;
  for (const std::string& name : root.ecosystem->workspace_files) {
    if (std::string path = join_path(root.directory, name); tree.has(path)) paths.push_back(std::move(path));
  }
  return paths;
}

}  // namespace ciplan::ecosystems
