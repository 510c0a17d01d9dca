// Gathers the files that packages use: those that their own files name, and those that their workspace gives them.
#include <algorithm>

#include "discover/known_files.h"
#include "discover/steps.h"
#include "ecosystems/lockfile.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::discover {
namespace {

// Each glob starts in the folder. Exclusions keep their `!`.
Globs below_folder(std::string_view folder, Globs globs) {
  for (std::string& glob : globs) {
    const bool excludes = glob.starts_with('!');
    glob = concat(excludes ? "!" : "", join_path(escape_glob(folder), std::string_view(glob).substr(excludes ? 1 : 0)));
  }
  return globs;
}

// Such a package only shows or tests the others, so the docs at the top of the repository are not its pages.
bool is_example_or_test(const Package& package) {
  static const Glob folders("**/{e2e,example,examples,integration,integrations,samples,test,tests}/**");
  return folders.matches(package.root + "/any");
}

class UseCollector {
 public:
  UseCollector(const Tree& tree, Discovered& found) : tree_(tree), found_(found) {
    for (const Resolution& resolution : found.resolutions) {
      if (resolution.replaces_files()) resolved_.emplace(resolution.paths[0], &resolution);
    }
  }

  void run() {
    are_all_inputs_named_ = std::ranges::all_of(
        found_.survey.projects, [](const Project& project) { return project.manifest.ecosystem->names_all_inputs; });
    std::map<size_t, std::vector<size_t>> parts;  // By their whole.
    for (size_t index = 0; index < found_.survey.projects.size(); ++index) {
      const Project& project = found_.survey.projects[index];
      if (project.is_package) {
        add_named_files(index);
        add_offered_files(index);
        add_own_prose(index);
      }
      if (project.part_of) parts[*project.part_of].push_back(index);
      if (project.manifest.workspace) add_workspace_files(index);
      if (project.manifest.workspace || project.manifest.directory.empty()) add_settings_above(index);
    }
    for (const auto& [whole, projects] : parts) add_files_between(whole, projects);
  }

 private:
  [[nodiscard]] Use::User user_for(size_t project, FileClass as) const {
    const Manifest& manifest = found_.survey.projects[project].manifest;
    return {found_.package_of(project), as, Certainty::certain, as != FileClass::source, false, {manifest.path}};
  }

  // Without globs, it is for the path and all that is below.
  Use& use_of(const std::string& path, const Globs& globs) {
    std::vector<Use>& uses = found_.uses[path];
    const auto [known, is_new] = positions_.try_emplace({path, globs}, uses.size());
    if (is_new) uses.push_back({path, compile_globs(globs)});
    return uses[known->second];
  }

  void add(const std::string& path, const Globs& globs, Use::User user) {
    use_of(path, globs).users.push_back(std::move(user));
  }

  // Whether a `Resolution` stands for the file, so that a use would only select more than it must. Code that reads a
  // manifest's own bytes still needs the use.
  [[nodiscard]] bool counts_by_resolution(size_t project, const LocalDependency& dependency) const {
    const auto resolved = resolved_.find(*dependency.requirement.path);
    if (resolved == resolved_.end()) return false;
    const auto& [path, resolution] = *resolved;
    if (dependency.is_shared) return true;
    if (resolution->kind == Resolution::Kind::lockfile) return dependency.requirement.certainty != Certainty::certain;
    const auto reader =
        std::ranges::lower_bound(resolution->readers, found_.package_of(project), {}, &Resolution::Reader::package);
    return reader != resolution->readers.end() && reader->package == found_.package_of(project) && reader->member &&
           !ecosystems::is_read_with_manifest(file_name(path));
  }

  void add_named_files(size_t index) {
    for (const LocalDependency& dependency : found_.survey.projects[index].dependencies) {
      if (!dependency.projects.empty()) continue;
      const Requirement& requirement = dependency.requirement;
      const std::string& path = *requirement.path;
      const bool is_certain = requirement.certainty == Certainty::certain;
      if (counts_by_resolution(index, dependency)) continue;
      Use::User user = user_for(index, requirement.purpose == Purpose::test ? FileClass::tests : FileClass::source);
      user.certainty = requirement.certainty;
      user.takes_tests |= is_certain || (found_.owner_of(path) != user.package && tree_.has(path));
      user.is_shared = dependency.is_shared;
      user.evidence = {requirement.file, requirement.place};
      Use& use = use_of(path, dependency.glob.empty() ? Globs() : Globs{dependency.glob, dependency.glob + '/'});
      use.claims |= requirement.claims || (are_all_inputs_named_ && dependency.glob.empty());
      use.users.push_back(std::move(user));
    }
  }

  void add_offered_files(size_t index) {
    const Manifest& manifest = found_.survey.projects[index].manifest;
    for (const std::string& readme : manifest.readmes) {
      const std::string name(file_name(readme));
      const std::string folder(parent_directory(readme));
      if (const size_t star = name.find('*'); star != std::string::npos) {
        add(folder, below_folder(folder, {escape_glob(name.substr(0, star)) + '*'}),
            user_for(index, FileClass::readme));
      } else if (!readme.empty()) {
        add(readme, {}, user_for(index, FileClass::readme));
      }
    }
    for (const std::string& entry : manifest.entry_points) {
      if (!is_within(entry, manifest.directory) || entry == manifest.directory) continue;
      // What it offers from a folder of tests probably leans on the rest of that folder.
      const std::string_view below = path_below(entry, manifest.directory);
      const std::string_view first = below.substr(0, below.find('/'));
      const bool in_tests = first != below && is_test_folder(*manifest.ecosystem, first);
      if (!in_tests && !is_test_file(*manifest.ecosystem, below) && !may_be_prose(entry, manifest.directory)) continue;
      Use::User user = user_for(index, FileClass::source);
      user.takes_tests = true;
      add(in_tests ? join_path(manifest.directory, first) : entry, {}, std::move(user));
    }
  }

  // A site often takes its pages from the top too.
  void add_own_prose(size_t index) {
    const KnownFiles& known = known_files();
    const Manifest& manifest = found_.survey.projects[index].manifest;
    const std::string& root = manifest.directory;
    if (!manifest.builds_site && !manifest.tests_prose) return;
    const Use::User user = user_for(index, manifest.builds_site ? FileClass::source : FileClass::tests);
    const Globs readme = {"README.{md,rst}"};
    add(root, below_folder(root, manifest.builds_site ? known.package_docs : known.docs_folder + readme), user);
    if (root.empty() || is_example_or_test(found_.packages[user.package])) return;
    Globs loose = known.docs_folder + known.docs_site;
    for (const std::string folder : {"doc", "docs"}) {
      if (found_.package_at(folder)) loose.push_back(concat('!', folder, '/'));
    }
    add("", loose, user);
  }

  void add_for_members(size_t root, const std::string& path, const Globs& globs, FileClass as, bool claims = false) {
    Use& use = use_of(path, globs);
    use.claims |= claims;
    const std::string& manifest = found_.survey.projects[root].manifest.path;
    for (const size_t package : packages_served_by(found_, root))
      use.users.push_back({package, as, Certainty::certain, as == FileClass::tests, true, {manifest}});
  }

  void add_workspace_files(size_t root) {
    const Project& project = found_.survey.projects[root];
    const std::string& directory = project.manifest.directory;
    const Globs shared = below_folder(directory, project.manifest.ecosystem->workspace_files);
    const GlobList is_shared = compile_globs(shared);
    Globs not_resolved;
    for (const auto& [path, resolution] : resolved_) {
      if (parent_directory(path) == directory || is_shared.matches(path))
        not_resolved.push_back('!' + escape_glob(path));
    }
    add_for_members(root, directory, shared + not_resolved, FileClass::source, true);
    if (project.manifest.tests_prose && !project.is_package)
      add_for_members(root, directory, below_folder(directory, known_files().docs_folder + Globs{"*.md"}),
                      FileClass::tests);
    // In a package's folder, the workspace's other files would select only that package.
    const std::optional<size_t> holder = found_.owner_of(directory);
    if (!holder) return;
    const std::string& holder_root = found_.packages[*holder].root;
    if (!holder_root.empty())
      add_for_members(root, directory, below_folder(directory, {"*", "!*.{md,rst}"}) + not_resolved, FileClass::source);
    if (!project.is_package && holder_root == directory)
      add_for_members(root, directory, below_folder(directory, {"{test,tests}/"}), FileClass::tests);
  }

  // Any part may read the files of its whole that lie in no part. At the top these are unowned already.
  void add_files_between(size_t whole, const std::vector<size_t>& parts) {
    const Manifest& manifest = found_.survey.projects[whole].manifest;
    const std::string& root = manifest.directory;
    if (root.empty()) return;
    Globs globs = {"*", "!**/*" + manifest.ecosystem->source_suffixes[0], "!**/*.md"};
    std::set<std::string_view> folders = {root};
    for (const ListedFile& file : tree_.below(root)) {
      if (manifest.ecosystem->wants(tree_, file.path) && parent_directory(file.path) != root)
        globs.push_back(concat('!', escape_glob(path_below(parent_directory(file.path), root)), '/'));
      if (resolved_.contains(file.path)) globs.push_back('!' + escape_glob(path_below(file.path, root)));
      const std::string_view folder = parent_directory(file.path);
      if (!folders.insert(folder).second) continue;
      const std::optional<size_t> owner = found_.owner_of(folder);
      if (!owner || found_.packages[*owner].root.size() <= root.size())
        globs.push_back(escape_glob(path_below(folder, root)) + "/*");
    }
    Use& use = use_of(root, below_folder(root, std::move(globs)));
    use.claims = true;
    for (const size_t part : parts)
      use.users.push_back({found_.package_of(part), FileClass::source, Certainty::likely, true, true, {manifest.path}});
  }

  void add_settings_above(size_t root) {
    const Manifest& manifest = found_.survey.projects[root].manifest;
    for (const std::string& glob : manifest.ecosystem->shared_settings) {
      const Glob settings(glob);
      const auto is_for_tests = [&](const std::string& test) { return settings.matches(test); };
      // The others are found by name, with what they name in turn: see sources.cpp.
      if (std::ranges::any_of(manifest.ecosystem->test_files, is_for_tests) && glob.find('*') == std::string::npos)
        add_for_members(root, join_path(manifest.directory, glob), {}, FileClass::tests);
    }
  }

  const Tree& tree_;
  Discovered& found_;
  bool are_all_inputs_named_ = false;  // Then no package can read a file unseen.
  std::map<std::string, const Resolution*, std::less<>> resolved_;
  std::map<std::pair<std::string, Globs>, size_t> positions_;  // Of each use, in its path's list.
};

}  // namespace

void add_uses(const Tree& tree, Discovered& found) { UseCollector(tree, found).run(); }

}  // namespace ciplan::discover
