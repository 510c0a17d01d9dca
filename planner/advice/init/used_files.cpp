#include "advice/init/used_files.h"

#include <algorithm>

#include "advice/init/known_files.h"
#include "ecosystems/code_references.h"
#include "support/paths.h"

namespace ciplan::manifests {
namespace {

class UseFinder {
 public:
  UseFinder(Draft& draft, const SourceTree& tree, const Survey& survey)
      : draft_(draft), tree_(tree), survey_(survey), top_code_(compile_globs(top_code(draft, survey))) {}

  UsedFiles find() {
    for (size_t index = 0; index < draft_.packages.size(); ++index) note_declared_files(index);
    for (const std::string& path : tree_.paths()) note_embedded_files(path);
    for (const auto& [glob, users] : used_.sources.elsewhere) {
      for (const size_t user : users) used_.readmes.elsewhere[glob].erase(user);
    }
    return std::move(used_);
  }

 private:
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

  void note_use(size_t user, const std::string& path, Uses& uses) {
    const bool is_file = tree_.has(path);
    const std::span<const std::string> files = is_file ? std::span(&path, 1) : tree_.below(path);
    if (path == draft_.packages[user].root || path.empty() ||
        std::ranges::none_of(files, [&](const std::string& file) { return would_miss(user, file); })) {
      return;
    }
    DraftPackage& package = draft_.packages[user];
    const bool is_own = draft_.owner_of(path) == user;
    const std::string glob = literal_glob(is_own ? path_below(path, package.root) : path) + (is_file ? "" : "/");
    (is_own ? uses.inside : uses.elsewhere)[glob].insert(user);
    if (!is_own) package.extra_paths.insert(glob);
  }

  void note_declared_files(size_t index) {
    DraftPackage& package = draft_.packages[index];
    for (const size_t at : package.projects) {
      const Project& project = survey_.projects[at];
      for (const std::string& readme : project.manifest.readmes) note_use(index, readme, used_.readmes);
      for (const Link& link : project.links) {
        if (link.projects.empty()) note_use(index, *link.requirement.path, used_.sources);
      }
      // What it offers from a folder of tests probably leans on the rest of that folder.
      for (const std::string& entry : project.manifest.entry_points) {
        const std::string_view below = path_below(entry, package.root);
        const std::string folder = join_path(package.root, below.substr(0, below.find('/')));
        const bool in_tests = is_within(entry, package.root) && is_test(folder + "/any", index);
        if (in_tests || tree_.has(entry)) note_use(index, in_tests ? folder : entry, used_.sources);
      }
    }
    // A site often takes its pages from the top. Owning only the prose leaves the rest to `unowned`.
    const GlobList prose = compile_globs(known_.docs_folder);
    const auto is_loose_prose = [&](const std::string& path) {
      return prose.matches(path) && is_owned_by_top_only(draft_.owner_of(path));
    };
    if (!package.root.empty() && package.builds_site &&
        std::ranges::any_of(tree_.starting_with("doc"), is_loose_prose)) {
      package.extra_paths.insert(known_.docs_folder.begin(), known_.docs_folder.end());
    }
  }

  void note_embedded_files(const std::string& source) {
    if (!source.ends_with(".rs") && !source.ends_with(".go")) return;
    const std::optional<size_t> owner = draft_.owner_of(source);
    if (!owner ||
        !draft_.packages[*owner].ecosystems.contains(source.ends_with(".rs") ? Ecosystem::cargo : Ecosystem::go))
      return;
    try {
      for (const std::string& path : embedded_files(tree_, tree_.read(source), draft_.packages[*owner].root)) {
        const bool among_tests = is_test(source, owner) && draft_.owner_of(path) == owner && is_test(path, owner);
        if (!among_tests) note_use(*owner, path, used_.sources);
      }
    } catch (const Error& error) {
      draft_.warnings.push_back({error.problems().front().message, "the files that it may embed are not known"});
    }
  }

  Draft& draft_;
  const SourceTree& tree_;
  const Survey& survey_;
  const KnownFiles known_;
  const GlobList top_code_;
  UsedFiles used_;
};

}  // namespace

UsedFiles find_used_files(Draft& draft, const SourceTree& tree, const Survey& survey) {
  return UseFinder(draft, tree, survey).find();
}

}  // namespace ciplan::manifests
