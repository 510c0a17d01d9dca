#include "advice/init/rules.h"

#include <algorithm>
#include <functional>

#include "advice/init/known_files.h"
#include "advice/init/used_files.h"
#include "support/paths.h"

namespace ciplan {
namespace {

class RuleWriter {
 public:
  RuleWriter(FirstMap& map, const ecosystems::SourceTree& tree, const ecosystems::Survey& survey)
      : map_(map), tree_(tree), survey_(survey) {
    for (const std::string& path : tree.paths()) files_.push_back({path, map.owner_of(path)});
  }

  void write() {
    const UsedFiles used = find_used_files(map_, tree_, survey_);
    add_uses(
        used.sources.inside,
        {"Code or manifests use these, whatever the rules below would take them for.", "inside", {}, "as: source"});
    add({"These packages build a site from their prose.", "inside", known_.package_docs, "as: source"},
        &FirstMap::Package::builds_site);
    const size_t before_readmes = map_.rules.size();
    add_uses(used.readmes.inside, {"These go into the package's metadata.", "inside", {}, "as: readme"});
    add_uses(used.readmes.elsewhere, {"These go into the metadata of a package elsewhere.", "match", {}, "as: readme"});
    map_.has_readme_class = map_.rules.size() != before_readmes;
    add_test_rules();
    add_prose_rules();
    add_shared_rules();
    add_top_rule();
  }

 private:
  struct File {
    std::string_view path;
    std::optional<size_t> owner;
    bool decided = false;
  };
  using Filter = std::function<bool(const FirstMap::Package&)>;

  static bool is_top(const FirstMap::Package& package) { return package.root.empty(); }

  std::span<File> files_below(std::string_view directory) {
    const std::span<const std::string> paths = tree_.below(directory);
    return std::span(files_).subspan(static_cast<size_t>(paths.data() - tree_.paths().data()), paths.size());
  }

  // Whether the glob matches a file that was still undecided.
  bool decide(const Glob& glob, std::string_view key, const std::vector<bool>& admitted) {
    const bool inside = key == "inside";
    const std::vector<std::string_view> fixed = glob.fixed_directories();
    bool any = false;
    for (File& file : files_below(inside || fixed.size() != 1 ? "" : fixed[0])) {
      if (file.decided || (file.owner ? key == "outside" || !admitted[*file.owner] : inside)) continue;
      file.decided = glob.matches(inside ? path_below(file.path, map_.packages[*file.owner].root) : file.path);
      any |= file.decided;
    }
    return any;
  }

  // Keeps the globs that decide a file which no earlier rule did.
  void add(FirstMap::Rule rule, const Filter& applies = nullptr) {
    std::vector<bool> admitted;
    admitted.reserve(map_.packages.size());
    for (const FirstMap::Package& package : map_.packages) admitted.push_back(!applies || applies(package));
    std::erase_if(rule.globs, [&](const std::string& glob) { return !decide(Glob(glob), rule.key, admitted); });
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
    const std::string comment = "No build or test reads these.";
    if (map_.owner_of("")) {
      // Below the top, a README may be part of the package, and so may its licence.
      Globs chores = known_.chores;
      std::erase(chores, "**/README.md");
      add({comment, "inside", chores, "run: none"}, is_top);
      return;
    }
    GlobList adopted;
    for (const FirstMap::Package& package : map_.packages) {
      for (const std::string& glob : package.extra_paths) adopted.add(glob);
    }
    for (File& file : files_) file.decided |= !file.owner && adopted.matches(file.path);
    add({comment, "outside", known_.docs_folder + known_.chores + Globs{"LICENSE*"}, "run: none"});
  }

  // What the roots of workspaces lend to all their members.
  [[nodiscard]] Globs workspace_tools() const {
    std::vector<size_t> waiting;
    for (const ecosystems::Project& project : survey_.projects) {
      if (!lends_dependencies(project)) continue;
      for (const ecosystems::LocalDependency& dependency : project.dependencies) {
        for (const size_t target : dependency.projects)
          waiting.push_back(*map_.owner_of(survey_.projects[target].manifest.path));
      }
    }
    std::set<size_t> tools;
    for (size_t next = 0; next < waiting.size(); ++next) {
      if (!tools.insert(waiting[next]).second) continue;
      for (const auto& [other, dependency] : map_.packages[waiting[next]].depends) {
        if (dependency.purpose != ecosystems::Purpose::test) waiting.push_back(other);
      }
    }
    Globs globs;
    for (const size_t tool : tools) globs.push_back(join_path(literal_glob(map_.packages[tool].root), "**"));
    return globs;
  }

  void add_shared_rules() {
    Globs shared = {".github/workflows/", ".github/actions/"};
    for (const ecosystems::Project& project : survey_.projects) {
      const ecosystems::Manifest& root = project.manifest;
      if (!root.workspace) continue;
      for (const std::string& path : workspace_files(tree_, root)) shared.push_back(literal_glob(path));
      // The other settings beside them would select only the package that holds them.
      const std::optional<size_t> holder = map_.owner_of(root.directory);
      if (holder && !is_top(map_.packages[*holder])) shared.push_back(literal_glob(root.directory) + "/*");
    }
    add({"CI, and what the members of a workspace share.", "match", shared, "run: all"});
    add({"The root of a workspace depends on these, so any member may use them.", "match", workspace_tools(),
         "run: all"});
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
