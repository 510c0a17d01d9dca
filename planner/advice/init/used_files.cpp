#include "advice/init/used_files.h"

#include <algorithm>

#include "advice/init/known_files.h"
#include "support/paths.h"

namespace ciplan {
namespace {

class UseFinder {
 public:
  UseFinder(FirstMap& map, const ecosystems::SourceTree& tree, const ecosystems::Survey& survey)
      : map_(map), tree_(tree), survey_(survey), top_code_(compile_globs(top_code(map, survey))) {}

  UsedFiles find() {
    for (size_t index = 0; index < map_.packages.size(); ++index) note_declared_files(index);
    for (const std::string& path : tree_.paths()) note_embedded_files(path);
    for (const auto& [glob, users] : used_.sources.elsewhere) {
      for (const size_t user : users) used_.readmes.elsewhere[glob].erase(user);
    }
    return std::move(used_);
  }

 private:
  [[nodiscard]] bool is_owned_by_top_only(std::optional<size_t> owner) const {
    return !owner || map_.packages[*owner].root.empty();
  }

  [[nodiscard]] bool is_test(std::string_view path, std::optional<size_t> owner) const {
    return owner && known_.any_test.matches(path_below(path, map_.packages[*owner].root));
  }

  // Whether a change to the file would fail to rebuild a package that is not told about it.
  [[nodiscard]] bool would_miss(size_t user, std::string_view path) const {
    const std::optional<size_t> owner = map_.owner_of(path);
    if (is_test(path, owner)) return true;
    if (is_owned_by_top_only(owner) && known_.any_chore.matches(path)) return true;
    if (!owner) return false;  // It runs everything.
    if (owner != user && (!is_owned_by_top_only(owner) || top_code_.matches(path))) return true;
    return known_.any_doc.matches(path_below(path, map_.packages[*owner].root));
  }

  void note_use(size_t user, const std::string& path, Uses& uses) {
    const bool is_file = tree_.has(path);
    const std::span<const std::string> files = is_file ? std::span(&path, 1) : tree_.below(path);
    if (path == map_.packages[user].root || path.empty() ||
        std::ranges::none_of(files, [&](const std::string& file) { return would_miss(user, file); })) {
      return;
    }
    FirstMap::Package& package = map_.packages[user];
    const bool is_own = map_.owner_of(path) == user;
    const std::string glob = literal_glob(is_own ? path_below(path, package.root) : path) + (is_file ? "" : "/");
    (is_own ? uses.inside : uses.elsewhere)[glob].insert(user);
    if (!is_own) package.extra_paths.insert(glob);
  }

  void note_declared_files(size_t index) {
    FirstMap::Package& package = map_.packages[index];
    for (const size_t at : package.projects) {
      const ecosystems::Project& project = survey_.projects[at];
      for (const std::string& readme : project.manifest.readmes) note_use(index, readme, used_.readmes);
      for (const ecosystems::LocalDependency& dependency : project.dependencies) {
        if (dependency.projects.empty()) note_use(index, *dependency.requirement.path, used_.sources);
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
      return prose.matches(path) && is_owned_by_top_only(map_.owner_of(path));
    };
    if (!package.root.empty() && package.builds_site &&
        std::ranges::any_of(tree_.starting_with("doc"), is_loose_prose)) {
      package.extra_paths.insert(known_.docs_folder.begin(), known_.docs_folder.end());
    }
  }

  void note_embedded_files(const std::string& source) {
    const std::optional<size_t> owner = map_.owner_of(source);
    if (!owner) return;
    const FirstMap::Package& package = map_.packages[*owner];
    const auto reader = std::ranges::find_if(package.ecosystems, [&](const ecosystems::Ecosystem* ecosystem) {
      return ecosystem->embedded_files != nullptr && source.ends_with(ecosystem->source_suffix);
    });
    if (reader == package.ecosystems.end()) return;
    try {
      for (const std::string& path : (*reader)->embedded_files(tree_, tree_.read(source), package.root)) {
        const bool among_tests = is_test(source, owner) && map_.owner_of(path) == owner && is_test(path, owner);
        if (!among_tests) note_use(*owner, path, used_.sources);
      }
    } catch (const Error& error) {
      map_.warnings.push_back({error.problems().front().message, "the files that it may embed are not known"});
    }
  }

  FirstMap& map_;
  const ecosystems::SourceTree& tree_;
  const ecosystems::Survey& survey_;
  const KnownFiles known_;
  const GlobList top_code_;
  UsedFiles used_;
};

}  // namespace

UsedFiles find_used_files(FirstMap& map, const ecosystems::SourceTree& tree, const ecosystems::Survey& survey) {
  return UseFinder(map, tree, survey).find();
}

}  // namespace ciplan
