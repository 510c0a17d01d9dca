// Edges come from five sources, in this order: what manifests declare; what is declared to a task runner; what
// lockfiles add, where a package computes its requirements or a third party leads back into the repository; guesses,
// where no lockfile lists those; and what files name. A later source adds only what the earlier ones lack.
#include "discover/link.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>

#include "ecosystems/closures.h"
#include "ecosystems/mentions.h"
#include "support/graph.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::discover {
namespace {

using ecosystems::Lockfile;

bool is_development_extra(std::string_view extra) {
  static const Glob names("{test,tests,testing,dev,develop,development,doc,docs,lint,typing}{,-*}", GlobKind::text);
  return !extra.empty() && names.matches(extra);
}

// For each entry, the packages of the repository that it leads to through third parties alone. Such a package leads to
// itself.
std::vector<std::vector<uint32_t>> nearest_local_entries(const Lockfile& lockfile) {
  std::vector<Graph::Edge> edges;
  for (uint32_t from = 0; from < lockfile.entries.size(); ++from) {
    if (lockfile.entries[from].local) continue;
    for (const Lockfile::Edge& edge : lockfile.entries[from].edges) edges.push_back({edge.to, from});
  }
  const Graph backward(lockfile.entries.size(), edges);
  std::vector<std::vector<uint32_t>> nearest(lockfile.entries.size());
  for (uint32_t local = 0; local < lockfile.entries.size(); ++local) {
    if (!lockfile.entries[local].local) continue;
    for (std::vector<uint32_t> waiting = {local}; !waiting.empty();) {
      const uint32_t entry = waiting.back();
      waiting.pop_back();
      if (!nearest[entry].empty() && nearest[entry].back() == local) continue;
      nearest[entry].push_back(local);
      std::ranges::copy(backward.targets(entry), std::back_inserter(waiting));
    }
  }
  return nearest;
}

// Whether a lockfile would list the requirements that could not be read. It holds none for building, and may be older
// than a broken manifest.
bool lockfile_would_tell(const Manifest& manifest) {
  return manifest.unknown_requirements && *manifest.unknown_requirements != Purpose::build;
}

class Linker {
 public:
  Linker(const Tree& tree, Survey& survey)
      : tree_(tree),
        survey_(survey),
        projects_(survey.projects),
        index_(projects_),
        outside_(projects_.size()),
        is_in_lockfile_(projects_.size()) {
    for (size_t index = 0; index < projects_.size(); ++index) {
      const Manifest& manifest = projects_[index].manifest;
      if (!manifest.name.empty()) named_[{manifest.name, manifest.ecosystem}].push_back(index);
      if (manifest.has_unknown_name) nameless_.push_back(index);
      installed_by_[projects_[index].installer].push_back(index);
      has_broken_manifest_ |= !manifest.errors.empty();
    }
  }

  void run(const std::vector<SearchedFile>& files) {
    for (size_t index = 0; index < projects_.size(); ++index) {
      for (const Requirement& requirement : projects_[index].manifest.requirements) link(index, requirement);
    }
    link_runner_edges();
    for (const auto& [installer, members] : installed_by_) link_installed(installer, members);
    for (size_t index = 0; index < projects_.size(); ++index) guess_unknown(index);
    weaken_unused_extras();
    link_sources(files);
    share_test_dependencies();
  }

 private:
  // Of the projects with that name: packages before others, then the project itself, then those of its workspace.
  [[nodiscard]] std::vector<size_t> find_by_name(size_t index, const std::string& name) const {
    const Project& project = projects_[index];
    const auto found = named_.find({name, project.manifest.ecosystem});
    if (found == named_.end()) return {};
    std::vector<size_t> candidates = found->second;
    const auto prefer = [&](const auto& wanted) {
      if (std::ranges::any_of(candidates, wanted)) std::erase_if(candidates, std::not_fn(wanted));
    };
    prefer([&](size_t other) { return projects_[other].is_package; });
    prefer([&](size_t other) { return other == index; });
    prefer([&](size_t other) { return project.workspace && projects_[other].workspace == project.workspace; });
    return candidates;
  }

  void add(size_t index, Requirement requirement, std::vector<size_t> targets) {
    const bool itself = targets == std::vector{index};
    const bool for_development = requirement.purpose == Purpose::test || is_development_extra(requirement.of_extra);
    if (std::ranges::any_of(requirement.extras, is_development_extra) && !(itself && for_development)) {
      asked_for_development_extra_.insert(targets.begin(), targets.end());
    }
    if (itself) return;
    for (const size_t target : targets) {
      if (!std::exchange(projects_[target].is_package, true)) index_.note_package(target);
    }
    projects_[index].dependencies.push_back({std::move(requirement), std::move(targets)});
  }

  // Leaves out the targets to which the project has an edge already that is as strong and as certain.
  void add_if_new(size_t index, const Requirement& requirement, std::vector<size_t> targets) {
    for (const LocalDependency& known : projects_[index].dependencies) {
      const Requirement& other = known.requirement;
      if (known.projects.empty()) continue;
      if (other.purpose < requirement.purpose || other.certainty < requirement.certainty) continue;
      if (other.extras != requirement.extras && !requirement.extras.empty()) continue;
      if (is_development_extra(other.of_extra) && other.of_extra != requirement.of_extra) continue;
      std::erase_if(targets, [&](size_t target) { return std::ranges::count(known.projects, target) != 0; });
    }
    if (!targets.empty()) add(index, requirement, std::move(targets));
  }

  void link(size_t index, const Requirement& requirement) {
    if (requirement.form == Requirement::Form::package) {
      link_package(index, requirement);
    } else {
      link_files(index, {requirement, {}, requirement.glob});
    }
  }

  [[nodiscard]] bool is_installed_with(size_t index, size_t other) const {
    const Project& project = projects_[index];
    return projects_[other].installer == project.installer ||
           (project.workspace && projects_[other].workspace == project.workspace);
  }

  [[nodiscard]] bool is_only_parts(size_t index) const {
    return projects_[index].manifest.is_divided && !projects_[index].is_package;
  }

  // The packages behind an import that is no package's name. It may lie in a module that was not split, or be generated
  // from any file of one that was.
  [[nodiscard]] std::vector<size_t> find_holders(size_t index, std::string_view name) const {
    std::vector<size_t> holders;
    while (holders.empty() && !(name = parent_directory(name)).empty())
      holders = find_by_name(index, std::string(name));
    std::erase(holders, projects_[index].part_of.value_or(index));
    std::vector<size_t> packages;
    for (const size_t holder : holders) {
      const std::string& directory = projects_[holder].manifest.directory;
      std::ranges::copy(is_only_parts(holder) ? index_.packages_within(directory) : std::vector{holder},
                        std::back_inserter(packages));
    }
    return packages;
  }

  void link_package(size_t index, Requirement requirement) {
    Manifest& manifest = projects_[index].manifest;
    const auto warn = [&](std::string message) {
      manifest.warnings.push_back({std::move(message), "if a package of this repository is meant, list it in the map",
                                   requirement.file, requirement.place});
    };
    std::vector<size_t> targets;
    if (const std::optional<std::string> path = requirement.path) {
      targets = index_.at(*path, manifest.ecosystem);
      if (targets.empty()) requirement.path = find_listed(tree_, *path);
      if (!requirement.path) {
        warn(path->empty() ? "the dependency's path is the top, which holds no package"
                           : concat("the dependency's path ", in_quotes(*path), " is not in the repository"));
      }
    }
    if (!requirement.path && manifest.ecosystem->resolves_names) targets = find_by_name(index, requirement.name);
    // A lockfile takes from the registry each name that its own workspace does not have.
    if (!requirement.path && projects_[index].is_locked && !requirement.in_workspace)
      std::erase_if(targets, [&](size_t other) { return !is_installed_with(index, other); });
    if (targets.empty() || projects_[targets[0]].installer != projects_[index].installer) {
      outside_[index] = std::max(outside_[index].value_or(Purpose::test), requirement.purpose);
    }
    if (std::ranges::any_of(targets, [&](size_t target) { return is_only_parts(target); })) {
      // Within one ecosystem, imports say which parts are needed.
      const bool is_own_kind = projects_[targets[0]].manifest.ecosystem == manifest.ecosystem;
      if (is_own_kind) std::erase_if(targets, [&](size_t target) { return is_only_parts(target); });
      if (!is_own_kind) targets = index_.packages_within(projects_[targets[0]].manifest.directory);
      if (targets.empty()) return;
    }
    if (targets.empty() && !requirement.path && requirement.is_import) targets = find_holders(index, requirement.name);
    if (!targets.empty() || requirement.path) {
      add(index, std::move(requirement), std::move(targets));
    } else if (requirement.in_workspace && !has_broken_manifest_) {
      warn(concat(in_quotes(requirement.name), " is to come from the workspace, which does not have it"));
    }
  }

  void link_files(size_t index, LocalDependency use) {
    Requirement& requirement = use.requirement;
    const Manifest& manifest = projects_[index].manifest;
    const std::string path = *requirement.path;
    if (!use.glob.empty()) projects_[index].dependencies.push_back(use);
    if (!use.glob.empty() || is_within(manifest.directory, path)) return;
    const std::vector<size_t> holders = index_.holding(path);
    const std::string& holder = holders.empty() ? manifest.directory : projects_[holders[0]].manifest.directory;
    if (requirement.form == Requirement::Form::code && holder != manifest.directory) {
      // The package at the top also holds all that is nobody's.
      if (!holder.empty() || is_within(path, "src")) add_if_new(index, requirement, holders);
      if (holder == path) return;
      const std::string_view below = path_below(path, holder);
      if (is_test_file(*manifest.ecosystem, below) || is_test_folder(*manifest.ecosystem, below)) {
        for (const size_t other : holders) uses_tests_of_[other].emplace(index, requirement);
      } else if (!holder.empty() && !tree_.has(path)) {
        return;  // The edge covers a folder of plain code.
      }
    }
    // Whoever takes in all the code of a package probably builds it.
    Requirement whole = requirement;
    whole.certainty = std::min(whole.certainty, Certainty::likely);
    const bool is_in_other_package = !holder.empty() && holder != manifest.directory;
    const bool is_its_source_folder =
        is_in_other_package && file_name(path) == "src" && parent_directory(path) == holder;
    if (!tree_.has(path)) add_if_new(index, whole, index_.packages_within(is_its_source_folder ? holder : path));
    requirement.path = find_listed(tree_, path).value_or(path);
    projects_[index].dependencies.push_back(std::move(use));
  }

  void link_runner_edges() {
    const std::vector<std::vector<LocalDependency>> declared = read_runner_edges(tree_, survey_);
    for (size_t index = 0; index < projects_.size(); ++index) {
      for (const LocalDependency& edge : declared[index]) add_if_new(index, edge.requirement, edge.projects);
    }
  }

  // False once the guesses have passed their limit.
  bool may_guess(size_t edges) {
    guessed_edges_ += edges;
    survey_.has_too_many_guesses |= guessed_edges_ > max_guessed_edges;
    return !survey_.has_too_many_guesses;
  }

  // Adds the edges that only the package manager knows: from its lockfile, and from patches to third parties.
  void link_installed(size_t installer, const std::vector<size_t>& members) {
    const Manifest& root = projects_[installer].manifest;
    std::vector<LocalDependency> patches;  // What a third party would get from the repository.
    for (const auto& [name, redirect] : root.redirects) {
      const bool changes_nothing = !redirect.path && !redirect.in_workspace && redirect.name == name;
      if (!root.ecosystem->redirects_third_parties || changes_nothing) continue;
      LocalDependency patch{
          redirect, redirect.path ? index_.at(*redirect.path, root.ecosystem) : find_by_name(installer, redirect.name)};
      if (!patch.projects.empty() || (redirect.path && find_listed(tree_, *redirect.path)))
        patches.push_back(std::move(patch));
    }
    const auto computes = [&](size_t member) { return lockfile_would_tell(projects_[member].manifest); };
    const bool may_add_edges = !patches.empty() || root.workspace || std::ranges::any_of(members, computes);
    for (const std::string& path : may_add_edges ? lockfiles_beside(tree_, root) : std::vector<std::string>()) {
      try {
        if (const auto& closures = *tree_.parsed(path, ecosystems::Closures::read))
          link_locked(closures->lockfile(), path, members);
      } catch (const Error& error) {
        if (error.exit() == Exit::environment) survey_.unread.push_back(path);
        projects_[installer].manifest.warnings.push_back(error.problems().front());
      }
    }
    for (const size_t member : members) {
      if (outside_[member]) link_patches(member, patches);
    }
  }

  void link_patches(size_t member, const std::vector<LocalDependency>& patches) {
    if (!is_in_lockfile_[member] && !may_guess(patches.size())) return;
    for (const LocalDependency& patch : patches) {
      // A lockfile does not tie plain files, such as an archive, to those that get them.
      if (is_in_lockfile_[member] && !patch.projects.empty()) continue;
      Requirement requirement = patch.requirement;
      requirement.purpose = *outside_[member];
      requirement.certainty = Certainty::likely;
      if (patch.projects.empty()) requirement.form = Requirement::Form::files;
      if (patch.projects.empty()) link_files(member, {requirement});
      add_if_new(member, requirement, patch.projects);
    }
  }

  void link_locked(const Lockfile& lockfile, const std::string& path, const std::vector<size_t>& members) {
    const std::vector<std::vector<uint32_t>> nearest = nearest_local_entries(lockfile);
    for (const size_t member : members) {
      const Manifest& manifest = projects_[member].manifest;
      const auto listed = lockfile.members.find(member_key(lockfile, manifest));
      if (listed == lockfile.members.end()) continue;
      is_in_lockfile_[member] = true;
      for (const Lockfile::Edge& edge : lockfile.entries[listed->second].edges) {
        for (const uint32_t local : nearest[edge.to]) {
          const Lockfile::Entry& entry = lockfile.entries[local];
          const std::vector<size_t> targets =
              lockfile.by_name ? find_by_name(member, entry.name) : index_.at(*entry.local, manifest.ecosystem);
          // The manifest knows better than the lockfile what the direct dependency is for.
          std::vector<Requirement> direct;
          std::ranges::copy_if(manifest.requirements, std::back_inserter(direct),
                               [&](const Requirement& own) { return own.name == edge.name; });
          if (direct.empty() || manifest.unknown_requirements) {
            direct.push_back({.name = edge.name, .purpose = edge.purpose, .file = path, .of_extra = edge.of_extra});
          }
          for (Requirement& requirement : direct) {
            requirement.extras = entry.extra.empty() ? std::vector<std::string>{} : std::vector{entry.extra};
            add_if_new(member, requirement, targets);
          }
        }
      }
    }
  }

  // Whether a requirement of one project could lead to the other.
  [[nodiscard]] bool could_mean(size_t index, size_t other) const {
    const Project& project = projects_[index];
    const Project& candidate = projects_[other];
    const bool is_same_kind =
        candidate.manifest.ecosystem == project.manifest.ecosystem && candidate.manifest.tool == project.manifest.tool;
    if (other == index || !candidate.is_package || !is_same_kind) return false;
    const bool may_reach_anywhere = !project.workspace || !project.manifest.errors.empty();
    const auto leads_to_other = [&](const auto& entry) { return entry.second.path == candidate.manifest.directory; };
    return may_reach_anywhere || candidate.installer == project.installer ||
           std::ranges::any_of(project.manifest.redirects, leads_to_other);
  }

  void guess_unknown(size_t index) {
    Manifest& manifest = projects_[index].manifest;
    const auto guess = [&](Purpose purpose, std::vector<size_t> others) {
      if (survey_.has_too_many_guesses) return;
      std::erase_if(others, [&](size_t other) { return !could_mean(index, other); });
      others.shrink_to_fit();
      if (!may_guess(others.size())) return;
      add_if_new(index, {.name = "", .purpose = purpose, .file = manifest.path, .certainty = Certainty::possible},
                 std::move(others));
    };
    if (manifest.unknown_requirements && !(is_in_lockfile_[index] && lockfile_would_tell(manifest))) {
      std::ranges::copy(manifest.why_unknown, std::back_inserter(manifest.warnings));
      std::vector<size_t> all(projects_.size());
      std::iota(all.begin(), all.end(), size_t{0});
      guess(*manifest.unknown_requirements, std::move(all));
    }
    if (outside_[index] && manifest.ecosystem->resolves_names) guess(*outside_[index], nameless_);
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

  void link_sources(const std::vector<SearchedFile>& files) {
    std::vector<std::vector<LocalDependency>> found = read_sources(tree_, files, survey_);
    for (size_t index = 0; index < projects_.size(); ++index) {
      for (LocalDependency& use : found[index]) {
        const Requirement& requirement = use.requirement;
        if (requirement.form != Requirement::Form::package) {
          link_files(index, std::move(use));
          continue;
        }
        const std::vector<size_t> targets = index_.at(*requirement.path, projects_[index].manifest.ecosystem);
        add_if_new(index, requirement, targets);
        const bool is_shipped = requirement.purpose == Purpose::build && requirement.certainty == Certainty::certain &&
                                !use.is_shared && !ecosystems::is_settings_file(requirement.file);
        if (is_shipped) projects_[index].imported.insert(targets.begin(), targets.end());
      }
    }
  }

  // Whoever loads the test helpers of another package needs what that package's tests need.
  void share_test_dependencies() {
    for (bool grew = true; std::exchange(grew, false);) {
      for (const auto& [owner, users] : uses_tests_of_) {
        for (const auto& [user, use] : users) {
          const size_t before = projects_[user].dependencies.size();
          for (const LocalDependency& needed : projects_[owner].dependencies) {
            if (needed.requirement.purpose != Purpose::test) continue;
            Requirement requirement = use;
            requirement.certainty = std::min(Certainty::likely, needed.requirement.certainty);
            add_if_new(user, requirement, needed.projects);
          }
          grew |= projects_[user].dependencies.size() != before;
        }
      }
    }
  }

  const Tree& tree_;
  Survey& survey_;
  std::vector<Project>& projects_;
  ProjectIndex index_;
  std::map<std::pair<std::string, const Ecosystem*>, std::vector<size_t>> named_;
  std::vector<size_t> nameless_;
  std::map<size_t, std::vector<size_t>> installed_by_;
  bool has_broken_manifest_ = false;
  size_t guessed_edges_ = 0;
  std::vector<std::optional<Purpose>> outside_;  // The strongest purpose for which each needs a third party.
  std::vector<bool> is_in_lockfile_;             // By project.
  std::set<size_t> asked_for_development_extra_;
  std::map<size_t, std::map<size_t, Requirement>> uses_tests_of_;
};

}  // namespace

void link_projects(const Tree& tree, const std::vector<SearchedFile>& files, Survey& survey) {
  Linker(tree, survey).run(files);
}

}  // namespace ciplan::discover
