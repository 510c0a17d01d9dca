#include "advice/init/draft_rules.h"

#include <algorithm>
#include <functional>

#include "advice/init/known_files.h"
#include "advice/init/used_files.h"
#include "support/paths.h"

namespace ciplan::manifests {
namespace {

class RuleWriter {
 public:
  RuleWriter(Draft& draft, const SourceTree& tree, const Survey& survey) : draft_(draft), tree_(tree), survey_(survey) {
    for (const std::string& path : tree.paths()) files_.push_back({path, draft.owner_of(path)});
  }

  void write() {
    const UsedFiles used = find_used_files(draft_, tree_, survey_);
    add_uses(
        used.sources.inside,
        {"Code or manifests use these, whatever the rules below would take them for.", "inside", {}, "as: source"});
    add({"These packages build a site from their prose.", "inside", known_.package_docs, "as: source"},
        &DraftPackage::builds_site);
    const size_t before_readmes = draft_.rules.size();
    add_uses(used.readmes.inside, {"These go into the package's metadata.", "inside", {}, "as: readme"});
    add_uses(used.readmes.elsewhere, {"These go into the metadata of a package elsewhere.", "match", {}, "as: readme"});
    draft_.has_readme_class = draft_.rules.size() != before_readmes;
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
  using Filter = std::function<bool(const DraftPackage&)>;

  static bool is_top(const DraftPackage& package) { return package.root.empty(); }

  static Filter uses(Ecosystem ecosystem) {
    return [=](const DraftPackage& package) { return package.ecosystems.contains(ecosystem); };
  }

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
      file.decided = glob.matches(inside ? path_below(file.path, draft_.packages[*file.owner].root) : file.path);
      any |= file.decided;
    }
    return any;
  }

  // Keeps the globs that decide a file which no earlier rule did.
  void add(DraftRule rule, const Filter& applies = nullptr) {
    std::vector<bool> admitted;
    admitted.reserve(draft_.packages.size());
    for (const DraftPackage& package : draft_.packages) admitted.push_back(!applies || applies(package));
    std::erase_if(rule.globs, [&](const std::string& glob) { return !decide(Glob(glob), rule.key, admitted); });
    if (rule.globs.empty()) return;
    if (std::ranges::count(admitted, false) != 0) {
      for (size_t at = 0; at < admitted.size(); ++at) {
        if (admitted[at]) rule.packages.push_back(draft_.packages[at].name);
      }
    }
    draft_.rules.push_back(std::move(rule));
  }

  // One rule for each set of packages that use the same globs.
  void add_uses(const std::map<std::string, std::set<size_t>>& users_by_glob, DraftRule rule) {
    std::map<std::set<size_t>, Globs> by_users;
    for (const auto& [glob, users] : users_by_glob) {
      if (!users.empty()) by_users[users].push_back(glob);
    }
    for (const auto& [users, globs] : by_users) {
      rule.globs = globs;
      rule.packages.clear();
      for (const size_t user : users) {
        rule.packages.push_back(draft_.packages[user].name);
        if (rule.key == "inside") mark_decided(user, compile_globs(globs));
      }
      draft_.rules.push_back(rule);
      rule.comment.clear();
    }
  }

  void mark_decided(size_t package, const GlobList& inside) {
    const std::string& root = draft_.packages[package].root;
    for (File& file : files_below(root))
      file.decided |= file.owner == package && inside.matches(path_below(file.path, root));
  }

  void add_test_rules() {
    const size_t first = draft_.rules.size();
    // In Go, a folder named tests is a package like any other, which other modules can import.
    add({"", "inside", known_.test_folders, "as: tests"}, std::not_fn(uses(Ecosystem::go)));
    add({"", "inside", known_.cargo_tests, "as: tests"}, uses(Ecosystem::cargo));
    add({"", "inside", known_.go_tests, "as: tests"}, uses(Ecosystem::go));
    add({"", "inside", known_.test_files, "as: tests"});
    std::vector<DraftRule>& rules = draft_.rules;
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
    if (draft_.owner_of("")) {
      // Below the top, a README may be part of the package, and so may its licence.
      Globs chores = known_.chores;
      std::erase(chores, "**/README.md");
      add({comment, "inside", chores, "run: none"}, is_top);
      return;
    }
    GlobList adopted;
    for (const DraftPackage& package : draft_.packages) {
      for (const std::string& glob : package.extra_paths) adopted.add(glob);
    }
    for (File& file : files_) file.decided |= !file.owner && adopted.matches(file.path);
    add({comment, "outside", known_.docs_folder + known_.chores + Globs{"LICENSE*"}, "run: none"});
  }

  // The members of an npm workspace can all load what its root depends on.
  [[nodiscard]] Globs workspace_tools() const {
    std::vector<size_t> waiting;
    for (const Project& project : survey_.projects) {
      if (!is_toolbox(project)) continue;
      for (const Link& link : project.links) {
        for (const size_t target : link.projects)
          waiting.push_back(*draft_.owner_of(survey_.projects[target].manifest.path));
      }
    }
    std::set<size_t> tools;
    for (size_t next = 0; next < waiting.size(); ++next) {
      if (!tools.insert(waiting[next]).second) continue;
      for (const auto& [other, dependency] : draft_.packages[waiting[next]].depends) {
        if (dependency.need != Need::test) waiting.push_back(other);
      }
    }
    Globs globs;
    for (const size_t tool : tools) globs.push_back(join_path(literal_glob(draft_.packages[tool].root), "**"));
    return globs;
  }

  void add_shared_rules() {
    Globs shared = {".github/workflows/", ".github/actions/"};
    for (const Project& project : survey_.projects) {
      const Manifest& root = project.manifest;
      if (!root.workspace) continue;
      for (const std::string& path : workspace_files(tree_, root)) shared.push_back(literal_glob(path));
      // The other settings beside them would select only the package that holds them.
      const std::optional<size_t> holder = draft_.owner_of(root.directory);
      if (holder && !is_top(draft_.packages[*holder])) shared.push_back(literal_glob(root.directory) + "/*");
    }
    add({"CI, and what the members of a workspace share.", "match", shared, "run: all"});
    add({"The root of a workspace depends on these, so any member may use them.", "match", workspace_tools(),
         "run: all"});
  }

  void add_top_rule() {
    add({"The code of the package at the top. Its other files count as unowned too.", "inside",
         top_code(draft_, survey_), "as: source"},
        is_top);
  }

  Draft& draft_;
  const SourceTree& tree_;
  const Survey& survey_;
  const KnownFiles known_;
  std::vector<File> files_;
};

}  // namespace

void add_rules(Draft& draft, const SourceTree& tree, const Survey& survey) { RuleWriter(draft, tree, survey).write(); }

}  // namespace ciplan::manifests
