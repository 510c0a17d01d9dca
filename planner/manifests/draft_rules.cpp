#include "manifests/draft_rules.h"

#include <algorithm>
#include <functional>

#include "manifests/code_references.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::manifests {
namespace {

using Globs = std::vector<std::string>;

GlobList compile_globs(const Globs& globs) {
  GlobList list;
  for (const std::string& glob : globs) list.add(glob);
  return list;
}

Globs operator+(Globs first, const Globs& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Bytes that YAML cannot hold become wildcards.
std::string literal_glob(std::string_view path) {
  const std::string escaped = escape_glob(path);
  std::string glob;
  for (std::string_view rest = escaped; !rest.empty(); rest.remove_prefix(std::max<size_t>(1, utf8_length(rest)))) {
    const std::string_view character = rest.substr(0, utf8_length(rest));
    glob += character.empty() || printable(character) != character ? "?" : character;
  }
  return glob;
}

struct KnownFiles {
  // Markdown elsewhere may be content, a prompt or a fixture, and docs/ may hold code or an API's schema.
  Globs docs_folder = {"{doc,docs}/**/*.{md,rst,png,jpg,gif,svg}"};
  Globs package_docs = Globs{"{README,CHANGELOG,CONTRIBUTING}.{md,rst}"} + docs_folder;
  Globs chores = {"*.md",
                  "**/README.md",
                  ".editorconfig",
                  ".pre-commit-config.yaml",
                  ".vscode/",
                  ".github/*.md",
                  ".github/CODEOWNERS",
                  ".github/ISSUE_TEMPLATE/",
                  ".github/dependabot.yml",
                  ".github/ciplan.schema.json"};
  Globs test_folders = {"test/", "tests/"};
  Globs cargo_tests = {"benches/", "examples/"};
  Globs go_tests = {"**/testdata/**"};
  Globs test_files = {"conftest.py", "pytest.ini", "**/*_test.go", "**/__{tests,snapshots}__/**",
                      "**/*.{test,spec}.{js,jsx,mjs,cjs,ts,tsx}"};

  GlobList any_test = compile_globs(test_folders + cargo_tests + go_tests + test_files);
  GlobList any_doc = compile_globs(package_docs);
  GlobList any_chore = compile_globs(chores + docs_folder + Globs{"LICENSE*"});
};

class RuleWriter {
 public:
  RuleWriter(Draft& draft, const SourceTree& tree, const Survey& survey) : draft_(draft), tree_(tree), survey_(survey) {
    for (const std::string& path : tree.paths()) files_.push_back({path, draft.owner_of(path)});
  }

  void write() {
    for (size_t index = 0; index < draft_.packages.size(); ++index) note_declared_files(index);
    note_embedded_files();
    add({"Code or manifests use these files, whatever the rules below would take them for.", "match",
         Globs(used_.begin(), used_.end()), "as: source"});
    add({"These packages build a site from their prose.", "inside", known_.package_docs, "as: source"}, builds_site());
    draft_.has_readme_class =
        add({"These go into a package's metadata.", "match", Globs(readmes_.begin(), readmes_.end()), "as: readme"});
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

  [[nodiscard]] Filter builds_site() const {
    return [this](const DraftPackage& package) {
      return std::ranges::any_of(package.projects,
                                 [&](size_t at) { return survey_.projects[at].manifest.builds_site; });
    };
  }

  static bool is_top(const DraftPackage& package) { return package.root.empty(); }

  static Filter uses(Ecosystem ecosystem) {
    return [=](const DraftPackage& package) { return package.ecosystems.contains(ecosystem); };
  }

  [[nodiscard]] bool is_owned_by_top_only(std::optional<size_t> owner) const {
    return !owner || draft_.packages[*owner].root.empty();
  }

  [[nodiscard]] bool is_test(std::string_view path, std::optional<size_t> owner) const {
    return owner && known_.any_test.matches(path_below(path, draft_.packages[*owner].root));
  }

  // Whether a change to the file would fail to rebuild a package that is not told about it.
  [[nodiscard]] bool would_miss(size_t user, std::string_view path) const {
    const std::optional<size_t> owner = draft_.owner_of(path);
    if (is_test(path, owner)) return true;
    if (is_owned_by_top_only(owner) && known_.any_chore.matches(path)) return true;
    if (!owner) return false;  // It runs everything.
    if (owner != user && (!is_owned_by_top_only(owner) || top_code_.matches(path))) return true;
    return known_.any_doc.matches(path_below(path, draft_.packages[*owner].root));
  }

  void note_use(size_t user, const std::string& path, std::set<std::string>& kind) {
    const bool is_file = tree_.has(path);
    const std::span<const std::string> files = is_file ? std::span(&path, 1) : tree_.below(path);
    if (path.empty() || std::ranges::none_of(files, [&](const std::string& file) { return would_miss(user, file); })) {
      return;
    }
    const std::string glob = literal_glob(path) + (is_file ? "" : "/");
    kind.insert(glob);
    if (draft_.owner_of(path) != user) draft_.packages[user].extra_paths.insert(glob);
  }

  void note_declared_files(size_t index) {
    DraftPackage& package = draft_.packages[index];
    for (const size_t at : package.projects) {
      const Project& project = survey_.projects[at];
      for (const std::string& readme : project.manifest.readmes) note_use(index, readme, readmes_);
      for (const Link& link : project.links) {
        if (link.projects.empty()) note_use(index, *link.requirement.path, used_);
      }
      // What it offers from a folder of tests probably leans on the rest of that folder.
      for (const std::string& entry : project.manifest.entry_points) {
        const std::string_view below = path_below(entry, package.root);
        const std::string folder = join_path(package.root, below.substr(0, below.find('/')));
        const bool in_tests = is_within(entry, package.root) && is_test(folder + "/any", index);
        if (in_tests || tree_.has(entry)) note_use(index, in_tests ? folder : entry, used_);
      }
    }
    // A site often takes its pages from the top. Owning only the prose leaves the rest to `unowned`.
    const GlobList prose = compile_globs(known_.docs_folder);
    const auto is_loose_prose = [&](const std::string& path) {
      return prose.matches(path) && is_owned_by_top_only(draft_.owner_of(path));
    };
    if (!package.root.empty() && builds_site()(package) &&
        std::ranges::any_of(tree_.starting_with("doc"), is_loose_prose)) {
      package.extra_paths.insert(known_.docs_folder.begin(), known_.docs_folder.end());
    }
  }

  void note_embedded_files() {
    for (const File& file : files_) {
      if (!file.owner) continue;
      const DraftPackage& package = draft_.packages[*file.owner];
      const bool compiled = (file.path.ends_with(".rs") && uses(Ecosystem::cargo)(package)) ||
                            (file.path.ends_with(".go") && uses(Ecosystem::go)(package));
      if (!compiled) continue;
      for (const std::string& path : embedded_files(tree_, tree_.read(std::string(file.path)), package.root)) {
        const bool among_tests =
            is_test(file.path, file.owner) && draft_.owner_of(path) == file.owner && is_test(path, file.owner);
        if (!among_tests) note_use(*file.owner, path, used_);
      }
    }
  }

  // Whether the glob matches a file that was still undecided.
  bool decide(const Glob& glob, std::string_view key, const std::vector<bool>& admitted) {
    const bool inside = key == "inside";
    const std::vector<std::string_view> fixed = glob.fixed_directories();
    const std::span<const std::string> paths = tree_.below(inside || fixed.size() != 1 ? "" : fixed[0]);
    bool any = false;
    for (File& file :
         std::span(files_).subspan(static_cast<size_t>(paths.data() - tree_.paths().data()), paths.size())) {
      if (file.decided || (file.owner ? key == "outside" || !admitted[*file.owner] : inside)) continue;
      file.decided = glob.matches(inside ? path_below(file.path, draft_.packages[*file.owner].root) : file.path);
      any |= file.decided;
    }
    return any;
  }

  // Keeps the globs that decide a file which no earlier rule did. False if there are none.
  bool add(DraftRule rule, const Filter& applies = nullptr) {
    std::vector<bool> admitted;
    for (const DraftPackage& package : draft_.packages) admitted.push_back(!applies || applies(package));
    std::erase_if(rule.globs, [&](const std::string& glob) { return !decide(Glob(glob), rule.key, admitted); });
    if (rule.globs.empty()) return false;
    if (std::ranges::count(admitted, false) != 0) {
      for (size_t at = 0; at < admitted.size(); ++at) {
        if (admitted[at]) rule.packages.push_back(draft_.packages[at].name);
      }
    }
    draft_.rules.push_back(std::move(rule));
    return true;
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
      if (!is_owned_by_top_only(draft_.owner_of(root.directory))) shared.push_back(literal_glob(root.directory) + "/*");
    }
    add({"CI, and what the members of a workspace share.", "match", shared, "run: all"});
    add({"The root of a workspace depends on these, so any member may use them.", "match", workspace_tools(),
         "run: all"});
  }

  [[nodiscard]] Globs top_code() const {
    if (!draft_.owner_of("")) return {};
    Globs globs = {"src/"};
    for (const size_t at : draft_.packages[0].projects) {
      const Manifest& manifest = survey_.projects[at].manifest;
      if (manifest.ecosystem == Ecosystem::go) globs.emplace_back("**/*.go");
      if (manifest.ecosystem == Ecosystem::python && !manifest.name.empty()) {
        globs.push_back(literal_glob(replace_all(manifest.name, "-", "_")) + "/");
      }
    }
    return globs;
  }

  void add_top_rule() {
    add({"The code of the package at the top. Its other files count as unowned too.", "inside", top_code(),
         "as: source"},
        is_top);
  }

  Draft& draft_;
  const SourceTree& tree_;
  const Survey& survey_;
  const KnownFiles known_;
  const GlobList top_code_ = compile_globs(top_code());
  std::vector<File> files_;
  std::set<std::string> used_;
  std::set<std::string> readmes_;
};

}  // namespace

void add_rules(Draft& draft, const SourceTree& tree, const Survey& survey) { RuleWriter(draft, tree, survey).write(); }

}  // namespace ciplan::manifests
