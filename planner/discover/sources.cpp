// A package's references come from its own files, from its manifest, and from the scripts and settings of its
// workspace's root, under which its tools run. Where one leads to a file outside the package, that file's references
// count too. So do those of the code behind a symlink, since many tools start from the real file's folder.
#include "discover/sources.h"

#include <algorithm>
#include <tuple>

#include "discover/known_files.h"
#include "discover/resolver.h"
#include "ecosystems/mentions.h"
#include "ecosystems/search.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::discover {
namespace {

using ecosystems::Script;
using ecosystems::TextKind;

bool is_link(const ListedFile& file) { return file.mode == FileMode::symlink; }

bool may_lead_to_code(const ListedFile& file) { return is_link(file) || holds_code(file.path); }

bool matches_any(const std::vector<std::string>& globs, std::string_view path) {
  static const auto compiled = [] {
    std::map<const std::vector<std::string>*, GlobList> lists;
    for (const Ecosystem& each : ecosystems::all_ecosystems()) {
      for (const auto* list : {&each.unshipped, &each.not_compiled, &each.shared_settings})
        lists.emplace(list, compile_globs(*list));
    }
    return lists;
  }();
  return !globs.empty() && compiled.at(&globs).matches(path);
}

// The outermost folder between a root and a file that is another package's, or is not searched.
std::optional<std::string_view> foreign_folder(const ProjectIndex& index, std::string_view root,
                                               std::string_view path) {
  for (size_t end = path.find('/', root.size() + 1); end != std::string_view::npos; end = path.find('/', end + 1)) {
    const std::string_view folder = path.substr(0, end);
    if (holds_no_own_code(file_name(folder)) || index.has_package_at(folder)) return folder;
  }
  return std::nullopt;
}

// `owners` are the projects of one root. A file goes to the one whose language it is in.
void add_searched_file(const std::vector<Project>& projects, const std::vector<size_t>& owners, const ListedFile& file,
                       std::vector<SearchedFile>& searched) {
  const TextKind kind = ecosystems::text_kind_of(file.path);
  if ((kind == TextKind::none && !is_link(file)) || file.mode == FileMode::submodule) return;
  const auto of_language = std::ranges::find_if(owners, [&](size_t owner) {
    const Ecosystem& ecosystem = *projects[owner].manifest.ecosystem;
    return ecosystem.searches != nullptr && ecosystem.searches(file.path);
  });
  const size_t owner = of_language == owners.end() ? owners.front() : *of_language;
  const Manifest& manifest = projects[owner].manifest;
  const bool is_site = std::ranges::any_of(owners, [&](size_t at) { return projects[at].manifest.builds_site; });
  if (!is_site && (kind == TextKind::page || may_be_prose(file.path, manifest.directory))) return;
  const std::string_view below = path_below(file.path, manifest.directory);
  const bool is_test = is_test_file(*manifest.ecosystem, below) ||
                       (is_link(file) && is_test_folder(*manifest.ecosystem, below)) ||
                       matches_any(manifest.ecosystem->unshipped, below);
  if ((is_test && kind == TextKind::data) || matches_any(manifest.ecosystem->not_compiled, below)) return;
  searched.push_back({&file, owner, is_test, kind != TextKind::none});
}

class SourceReader {
 public:
  SourceReader(const Tree& tree, Survey& survey)
      : tree_(tree),
        survey_(survey),
        projects_(survey.projects),
        resolver_(tree, survey.projects),
        found_(projects_.size()) {}

  std::vector<std::vector<LocalDependency>> read(const std::vector<SearchedFile>& files) {
    for (const auto& [file, project, is_test, has_text] : files) {
      const Origin origin = {file->path, projects_[project].manifest.directory, project, is_test};
      const Purpose purpose = is_test ? Purpose::test : Purpose::build;
      if (has_text) add_all(project, resolver_.resolve(origin, references_in(*file)), purpose);
      if (is_link(*file)) add_all(project, code_behind(*file), purpose);
    }
    for (size_t index = 0; index < projects_.size(); ++index) {
      const Manifest& manifest = projects_[index].manifest;
      if (projects_[index].is_package) add_own_manifest(index);
      if (manifest.workspace) add_root_scripts(index);
      if (manifest.workspace || manifest.directory.empty()) add_root_settings(index);
    }
    for (size_t index = 0; index < projects_.size(); ++index) follow_files(index);
    return std::move(found_);
  }

 private:
  const ecosystems::References& references_in(const ListedFile& file) {
    static const ecosystems::References none;
    try {
      return *tree_.parsed(file, ecosystems::search_file);
    } catch (const Error& error) {
      if (error.exit() == Exit::environment) survey_.unread.push_back(file.path);
      return none;
    }
  }

  // Nothing if the link leads to prose or data alone, whose changes count through the link anyway.
  std::vector<LocalDependency> code_behind(const ListedFile& link) {
    std::optional<std::string> path;
    try {
      path = ecosystems::local_path(parent_directory(link.path), tree_.link_text(link));
    } catch (const Error& error) {
      if (error.exit() == Exit::environment) survey_.unread.push_back(link.path);
    }
    if (!path || is_within(link.path, *path)) return {};
    const bool is_folder = std::ranges::any_of(tree_.below(*path), may_lead_to_code);
    const ListedFile* file = tree_.find(find_listed(tree_, *path).value_or(""));
    if (!is_folder && (file == nullptr || !may_lead_to_code(*file))) return {};
    const Requirement::Form form = is_folder ? Requirement::Form::code : Requirement::Form::files;
    return {{{.name = "", .file = link.path, .path = path, .form = form, .is_for_development = true}}};
  }

  void add_all(size_t project, const std::vector<LocalDependency>& targets, Purpose most, bool is_shared = false) {
    for (const LocalDependency& target : targets) {
      const Requirement& wanted = target.requirement;
      const Purpose purpose = std::min(most, wanted.purpose);
      if (!seen_.emplace(project, *wanted.path, target.glob, purpose, wanted.form, wanted.certainty).second) continue;
      LocalDependency& added = found_[project].emplace_back(target);
      added.requirement.purpose = purpose;
      added.is_shared = is_shared;
    }
  }

  void add_own_manifest(size_t project) {
    const Manifest& manifest = projects_[project].manifest;
    const Origin origin = {manifest.path, manifest.directory, project};
    add_all(project, resolver_.resolve(origin, manifest.shipped), Purpose::build);
    for (const Script& script : manifest.scripts)
      add_all(project, resolver_.resolve(origin, script.references), Purpose::build);
  }

  // A member that has no script of its own for a step is built, or tested, by the root's. The root's tests also run
  // with any member's, so if none is left to them, they count for all.
  void add_root_scripts(size_t root) {
    const Manifest& manifest = projects_[root].manifest;
    for (const Script& script : manifest.scripts) {
      if (script.role == Script::Role::other) continue;
      const Origin origin = {.file = manifest.path, .root = manifest.directory, .project = root, .is_own = false};
      const std::vector<LocalDependency> targets = resolver_.resolve(origin, script.references);
      if (targets.empty()) continue;
      std::vector<size_t> members;
      std::vector<size_t> left_to_root;
      for (size_t member = 0; member < projects_.size(); ++member) {
        const Project& project = projects_[member];
        if (!project.is_package || project.workspace != root) continue;
        members.push_back(member);
        if (std::ranges::count(project.manifest.scripts, script.role, &Script::role) == 0)
          left_to_root.push_back(member);
      }
      const bool has_no_task = script.role == Script::Role::test && left_to_root.empty() && !projects_[root].is_package;
      for (const size_t member : script.role == Script::Role::install || has_no_task ? members : left_to_root)
        add_all(member, targets, Purpose::build, true);
    }
  }

  void add_root_settings(size_t root) {
    const Manifest& manifest = projects_[root].manifest;
    if (manifest.ecosystem->shared_settings.empty()) return;
    for (std::span<const ListedFile> files = tree_.below(manifest.directory); !files.empty();) {
      const std::string& path = files.front().path;
      const std::string_view name = path_below(path, manifest.directory);
      const size_t slash = name.find('/');
      const bool is_beside = slash == std::string_view::npos;
      files = files.subspan(is_beside ? 1 : tree_.below(join_path(manifest.directory, name.substr(0, slash))).size());
      if (!is_beside || !matches_any(manifest.ecosystem->shared_settings, name)) continue;
      const Requirement settings = {.name = "", .file = manifest.path, .path = path, .form = Requirement::Form::files};
      const Purpose purpose = is_test_file(*manifest.ecosystem, name) ? Purpose::test : Purpose::build;
      for (const size_t member : packages_sharing(survey_, root)) {
        if (member != root) add_all(member, {{settings}}, purpose, true);
      }
    }
  }

  // Whether the file is searched for its own package, which the user of its code then depends on.
  [[nodiscard]] bool is_searched_anyway(size_t project, const Requirement& use) const {
    const std::optional<std::string_view> root = resolver_.index().root_holding(*use.path);
    if (root == projects_[project].manifest.directory) return !may_be_prose(*use.path, *root);
    return root && !root->empty() && use.form == Requirement::Form::code;
  }

  void follow_file(size_t project, const ListedFile& file, const LocalDependency& use) {
    if (is_link(file)) add_all(project, code_behind(file), use.requirement.purpose, use.is_shared);
    if (file.mode == FileMode::submodule || !holds_code(file.path)) return;
    const size_t installer = projects_[project].installer;
    const auto [targets, is_new] = followed_.try_emplace({&file, installer});
    if (is_new) {
      const std::string_view root = resolver_.index().root_holding(file.path).value_or("");
      targets->second = resolver_.resolve({.file = file.path, .root = root, .project = installer, .is_own = false},
                                          references_in(file));
    }
    add_all(project, targets->second, use.requirement.purpose, use.is_shared);
  }

  void follow_use(size_t project, const LocalDependency& use) {
    const Requirement& requirement = use.requirement;
    if (requirement.form == Requirement::Form::package || !use.glob.empty() || is_searched_anyway(project, requirement))
      return;
    const std::optional<std::string> path = find_listed(tree_, *requirement.path);
    if (!path) return;
    if (const ListedFile* file = tree_.find(*path)) follow_file(project, *file, use);
    if (requirement.form != Requirement::Form::code || is_within(projects_[project].manifest.directory, *path)) return;
    for (const ListedFile& file : tree_.below(*path)) {
      if (!foreign_folder(resolver_.index(), *path, file.path)) follow_file(project, file, use);
    }
  }

  void follow_files(size_t project) {
    if (!projects_[project].is_package) return;
    for (const LocalDependency& declared : projects_[project].dependencies) {
      if (declared.projects.empty()) follow_use(project, declared);
    }
    // The list grows meanwhile.
    for (size_t next = 0; next < found_[project].size(); ++next)
      follow_use(project, LocalDependency(found_[project][next]));
  }

  const Tree& tree_;
  Survey& survey_;
  const std::vector<Project>& projects_;
  Resolver resolver_;
  std::set<std::tuple<size_t, std::string, std::string, Purpose, Requirement::Form, Certainty>> seen_;
  std::map<std::pair<const ListedFile*, size_t>, std::vector<LocalDependency>> followed_;  // By file and installer.
  std::vector<std::vector<LocalDependency>> found_;
};

}  // namespace

bool holds_code(std::string_view path) {
  return ecosystems::text_kind_of(path) == TextKind::code || file_name(path).starts_with("tsconfig");
}

std::vector<SearchedFile> files_to_search(const Tree& tree, const std::vector<Project>& projects) {
  const ProjectIndex index(projects);
  std::vector<SearchedFile> searched;
  for (size_t first = 0; first < projects.size(); ++first) {
    if (!projects[first].is_package) continue;
    const std::string& root = projects[first].manifest.directory;
    const std::vector<size_t> owners = index.holding(root);
    std::string_view checked = root;
    for (std::span<const ListedFile> files = tree.below(root); owners.front() == first && !files.empty();) {
      const ListedFile& file = files.front();
      const bool is_checked = parent_directory(file.path) == checked;
      const std::optional<std::string_view> foreign =
          is_checked ? std::nullopt : foreign_folder(index, root, file.path);
      files = files.subspan(foreign ? tree.below(*foreign).size() : 1);
      if (foreign) continue;
      checked = parent_directory(file.path);
      add_searched_file(projects, owners, file, searched);
    }
  }
  return searched;
}

std::vector<std::vector<LocalDependency>> read_sources(const Tree& tree, const std::vector<SearchedFile>& files,
                                                       Survey& survey) {
  return SourceReader(tree, survey).read(files);
}

}  // namespace ciplan::discover
