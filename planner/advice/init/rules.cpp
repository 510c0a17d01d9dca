#include "advice/init/rules.h"

#include <algorithm>
#include <functional>

#include "advice/init/known_files.h"
#include "advice/init/used_files.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

class RuleWriter {
 public:
  RuleWriter(FirstMap& map, const ecosystems::SourceTree& tree, const ecosystems::Survey& survey)
      : map_(map), tree_(tree), survey_(survey), known_(sort_workflows(tree)) {
    for (const std::string& path : tree.paths()) files_.push_back({path});
    // A root sorts after those above it, so the deepest has the last word.
    for (size_t package = 0; package < map.packages.size(); ++package) {
      for (File& file : files_below(map.packages[package].root)) file.owner = package;
    }
  }

  void write() {
    const UsedFiles used = find_used_files(map_, tree_, survey_, known_);
    add_uses(
        used.sources.inside,
        {"Code or manifests use these, whatever the rules below would take them for.", "inside", {}, "as: source"});
    add({"These packages build a site from their prose.", "inside", known_.package_docs, "as: source"},
        &FirstMap::Package::builds_site);
    add({"The tests of these packages run the examples in their prose.", "inside", known_.docs_folder, "as: tests"},
        &FirstMap::Package::tests_prose);
    add({"", "inside", {"README.{md,rst}"}, "as: source"}, &FirstMap::Package::tests_prose);
    add_uses(used.tests.inside, {"Tests use these.", "inside", {}, "as: tests"});
    add_uses(used.tests.elsewhere, {"Tests of a package elsewhere use these.", "match", {}, "as: tests"});
    const size_t before_readmes = map_.rules.size();
    add_uses(used.readmes.inside, {"These go into the package's metadata.", "inside", {}, "as: readme"});
    add_uses(used.readmes.elsewhere, {"These go into the metadata of a package elsewhere.", "match", {}, "as: readme"});
    map_.has_readme_class = map_.rules.size() != before_readmes;
    add_shared_tests();
    add_test_rules();
    add_prose_rules();
    add_shared_rules();
    add_top_rule();
  }

 private:
  struct File {
    std::string_view path;
    std::optional<size_t> owner = {};
    bool decided = false;
  };
  using Packages = std::set<size_t>;
  using Filter = std::function<bool(const FirstMap::Package&)>;

  static bool is_top(const FirstMap::Package& package) { return package.root.empty(); }

  std::span<File> files_below(std::string_view directory) {
    const std::span<const std::string> paths = tree_.below(directory);
    return std::span(files_).subspan(static_cast<size_t>(paths.data() - tree_.paths().data()), paths.size());
  }

  // Whether the glob matches a file that was still undecided.
  bool decide(const Glob& glob, const FirstMap::Rule& rule, const std::vector<bool>& admitted) {
    const std::string_view key = rule.key;
    const bool inside = key == "inside";
    const std::vector<std::string_view> fixed = glob.fixed_directories();
    bool any = false;
    for (File& file : files_below(inside || fixed.size() != 1 ? "" : fixed[0])) {
      if (file.decided || (file.owner ? key == "outside" || !admitted[*file.owner] : inside)) continue;
      if (!glob.matches(inside ? path_below(file.path, map_.packages[*file.owner].root) : file.path)) continue;
      file.decided = !rule.skip_symlinks;  // It may be a link, which a later rule must take.
      any = true;
    }
    return any;
  }

  // Keeps the globs that decide a file which no earlier rule did.
  void add(FirstMap::Rule rule, const Filter& applies = nullptr) {
    std::vector<bool> admitted;
    admitted.reserve(map_.packages.size());
    for (const FirstMap::Package& package : map_.packages) admitted.push_back(!applies || applies(package));
    std::erase_if(rule.globs, [&](const std::string& glob) { return !decide(Glob(glob), rule, admitted); });
    if (rule.globs.empty()) return;
    if (std::ranges::count(admitted, false) != 0) {
      for (size_t at = 0; at < admitted.size(); ++at) {
        if (admitted[at]) rule.packages.push_back(map_.packages[at].name);
      }
    }
    map_.rules.push_back(std::move(rule));
  }

  // One rule for each set of packages that use the same globs.
  void add_uses(const std::map<std::string, std::set<size_t>>& users_by_glob, FirstMap::Rule rule) {
    std::map<std::set<size_t>, Globs> by_users;
    for (const auto& [glob, users] : users_by_glob) {
      if (!users.empty()) by_users[users].push_back(glob);
    }
    for (const auto& [users, globs] : by_users) {
      rule.globs = globs;
      rule.packages.clear();
      for (const size_t user : users) {
        rule.packages.push_back(map_.packages[user].name);
        if (rule.key == "inside") mark_decided(user, compile_globs(globs));
      }
      map_.rules.push_back(rule);
      rule.comment.clear();
    }
  }

  void mark_decided(size_t package, const GlobList& inside) {
    const std::string& root = map_.packages[package].root;
    for (File& file : files_below(root))
      file.decided |= file.owner == package && inside.matches(path_below(file.path, root));
  }

  void add_test_rules() {
    const size_t first = map_.rules.size();
    add({"", "inside", known_.test_folders, "as: tests"}, [](const FirstMap::Package& package) {
      return std::ranges::all_of(package.ecosystems, &ecosystems::Ecosystem::has_test_folders);
    });
    for (const ecosystems::Ecosystem& ecosystem : ecosystems::all_ecosystems()) {
      add({"", "inside", ecosystem.own_tests, "as: tests"},
          [&](const FirstMap::Package& package) { return package.ecosystems.contains(&ecosystem); });
    }
    add({"", "inside", known_.test_files, "as: tests"});
    std::vector<FirstMap::Rule>& rules = map_.rules;
    if (rules.size() == first) return;
    rules[first].comment = "A change to a package's tests runs those tests, and nothing else.";
    for (size_t at = rules.size() - 1; at > first; --at) {
      if (rules[at].packages != rules[at - 1].packages) continue;
      rules[at - 1].globs = rules[at - 1].globs + rules[at].globs;
      rules.erase(rules.begin() + static_cast<std::ptrdiff_t>(at));
    }
  }

  void add_prose_rules() {
    add({.comment = "Prose selects nothing. Narrow this if your tests run the examples in it.",
         .key = "inside",
         .globs = known_.package_docs,
         .effect = "run: none",
         .skip_symlinks = true});
    GlobList adopted;
    for (const FirstMap::Package& package : map_.packages) {
      for (const std::string& glob : package.extra_paths) adopted.add(glob);
    }
    for (File& file : files_) file.decided |= !file.owner && adopted.matches(file.path);
    const auto add_at_top = [&](const std::string& comment, const Globs& globs) {
      const bool is_owned = map_.owner_of("").has_value();
      add({comment, is_owned ? "inside" : "outside", globs, "run: none"}, is_owned ? Filter(is_top) : nullptr);
    };
    Globs chores = known_.docs_folder + known_.docs_site + known_.chores + known_.idle_settings + Globs{"LICENSE*"};
    // Below a package at the top, a README may be part of it, and so may its licence and the Markdown among its code.
    const Globs code = top_code(map_, survey_);
    std::erase_if(chores, [&](const std::string& glob) {
      const auto takes_code = [&](const std::string& folder) {
        return folder.ends_with('/') && Glob(glob).matches(folder + "any.md");
      };
      return !code.empty() && (glob == "**/README.md" || glob == "LICENSE*" || std::ranges::any_of(code, takes_code));
    });
    if (std::ranges::any_of(survey_.projects,
                            [](const auto& project) { return project.manifest.tests_prose && !project.is_package; })) {
      std::erase_if(chores,
                    [&](const std::string& glob) { return glob.ends_with(".md") || glob == known_.docs_folder[0]; });
    }
    add_at_top("No build or test reads these.", chores);
    add_at_top("These workflows do not use ciplan. Take one off this list if it comes to.", known_.idle_workflows);
  }

  [[nodiscard]] size_t package_of(size_t project) const {
    return *map_.owner_of(survey_.projects[project].manifest.path);
  }

  // The packages that a workspace installs for, and the one that holds its root.
  [[nodiscard]] Packages served_by(size_t workspace) const {
    Packages packages;
    for (const size_t project : packages_sharing(survey_, workspace)) packages.insert(package_of(project));
    if (const auto holder = map_.owner_of(survey_.projects[workspace].manifest.directory)) packages.insert(*holder);
    return packages;
  }

  [[nodiscard]] Packages with_dependents(Packages packages) const {
    std::multimap<size_t, size_t> dependents;
    for (size_t at = 0; at < map_.packages.size(); ++at) {
      for (const auto& [other, dependency] : map_.packages[at].depends) dependents.emplace(other, at);
    }
    std::vector<size_t> waiting(packages.begin(), packages.end());
    for (size_t next = 0; next < waiting.size(); ++next) {
      for (auto [at, last] = dependents.equal_range(waiting[next]); at != last; ++at) {
        if (packages.insert(at->second).second) waiting.push_back(at->second);
      }
    }
    return packages;
  }

  [[nodiscard]] Globs selectors(const Packages& packages, std::string_view task) const {
    if (packages.size() == map_.packages.size()) return task == "*" ? Globs{} : Globs{std::string(task)};
    Globs tasks;
    for (const size_t package : packages) tasks.push_back(concat(map_.packages[package].name, ':', task));
    return tasks;
  }

  // Test folders beside the root of a workspace may serve its members, though another ecosystem's package holds them.
  void add_shared_tests() {
    std::map<size_t, Packages> users;
    for (size_t root = 0; root < survey_.projects.size(); ++root) {
      const ecosystems::Project& project = survey_.projects[root];
      const std::optional<size_t> holder = map_.owner_of(project.manifest.directory);
      if (!project.manifest.workspace || project.is_package || !holder) continue;
      if (map_.packages[*holder].root == project.manifest.directory) users[*holder].merge(served_by(root));
    }
    for (const auto& [holder, packages] : users) {
      add({.comment = "The members of the workspace that has its root here may read these too.",
           .key = "inside",
           .globs = known_.test_folders,
           .effect = "",
           .tasks = selectors(packages, "test")},
          [root = map_.packages[holder].root](const FirstMap::Package& package) { return package.root == root; });
    }
  }

  // What the root of a workspace lends to all its members, with what that needs in turn.
  [[nodiscard]] Packages lent_by(const ecosystems::Project& root) const {
    std::vector<size_t> waiting;
    for (const ecosystems::LocalDependency& dependency : root.dependencies) {
      for (const size_t target : dependency.projects) waiting.push_back(package_of(target));
    }
    Packages tools;
    for (size_t next = 0; next < waiting.size(); ++next) {
      if (!tools.insert(waiting[next]).second) continue;
      for (const auto& [other, dependency] : map_.packages[waiting[next]].depends) {
        if (dependency.purpose != ecosystems::Purpose::test) waiting.push_back(other);
      }
    }
    return tools;
  }

  // One rule for each set of packages that the same files reach. With `run`, a rule must name the dependents itself.
  void add_runs(const std::map<std::string, Packages>& reached_by_path, std::string_view suffix, std::string comment) {
    std::map<Packages, Globs> by_packages;
    for (auto [path, packages] : reached_by_path) {
      for (size_t at = 0; at < survey_.projects.size(); ++at) {
        if (survey_.projects[at].is_package && uses_files_of(survey_.projects[at], path))
          packages.insert(package_of(at));
      }
      by_packages[with_dependents(std::move(packages))].push_back(
          suffix.empty() ? literal_glob(path) : join_path(literal_glob(path), suffix));
    }
    for (const auto& [packages, globs] : by_packages) {
      const size_t before = map_.rules.size();
      add({.comment = comment,
           .key = "match",
           .globs = globs,
           .effect = "run: all",
           .tasks = selectors(packages, "*")});
      if (map_.rules.size() != before) comment.clear();
    }
  }

  static bool uses_files_of(const ecosystems::Project& project, const std::string& path) {
    const auto overlaps = [&](const std::string& used) { return is_within(path, used) || is_within(used, path); };
    return std::ranges::any_of(project.manifest.readmes, overlaps) ||
           std::ranges::any_of(project.dependencies, [&](const ecosystems::LocalDependency& dependency) {
             return dependency.projects.empty() && overlaps(*dependency.requirement.path);
           });
  }

  void add_shared_rules() {
    add({"CI.", "match", {".github/workflows/", ".github/actions/"}, "run: all"});
    std::map<std::string, Packages> files;
    std::map<std::string, Packages> folders;
    std::map<std::string, Packages> tools;
    for (size_t at = 0; at < survey_.projects.size(); ++at) {
      const ecosystems::Project& root = survey_.projects[at];
      if (!root.manifest.workspace) continue;
      const Packages served = served_by(at);
      const auto reaches_served = [&](Packages& packages) { packages.insert(served.begin(), served.end()); };
      for (const std::string& path : workspace_files(tree_, root.manifest)) reaches_served(files[path]);
      // The other settings beside them would select only the package that holds them.
      const std::optional<size_t> holder = map_.owner_of(root.manifest.directory);
      if (holder && !is_top(map_.packages[*holder])) reaches_served(folders[root.manifest.directory]);
      for (const size_t tool : lends_dependencies(root) ? lent_by(root) : Packages{}) {
        reaches_served(tools[map_.packages[tool].root]);
      }
    }
    // Only the first rule that matches counts, so each must also run what a tool's glob would for the same files.
    for (auto& [folder, packages] : tools) {
      for (size_t at = 0; at < map_.packages.size(); ++at) {
        if (is_within(map_.packages[at].root, folder)) packages.insert(at);
      }
    }
    for (auto* reached : {&files, &folders, &tools}) {
      for (auto& [path, packages] : *reached) {
        for (const auto& [folder, others] : tools) {
          const bool overlaps = is_within(path, folder) || (reached == &tools && is_within(folder, path));
          if (overlaps && &others != &packages) packages.insert(others.begin(), others.end());
        }
      }
    }
    add_runs(files, "", "What the members of a workspace share.");
    add_runs(folders, "*", "The other settings beside the root of a workspace.");
    add_runs(tools, "**", "The root of a workspace depends on these, so any member may use them.");
  }

  void add_top_rule() {
    add({"The code of the package at the top. Its other files count as unowned too.", "inside", top_code(map_, survey_),
         "as: source"},
        is_top);
  }

  FirstMap& map_;
  const ecosystems::SourceTree& tree_;
  const ecosystems::Survey& survey_;
  const KnownFiles known_;
  std::vector<File> files_;
};

}  // namespace

void add_rules(FirstMap& map, const ecosystems::SourceTree& tree, const ecosystems::Survey& survey) {
  RuleWriter(map, tree, survey).write();
}

}  // namespace ciplan
