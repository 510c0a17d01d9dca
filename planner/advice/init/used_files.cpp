#include "advice/init/used_files.h"

#include <algorithm>

#include "support/paths.h"

namespace ciplan {
namespace {

using ecosystems::Purpose;

class UseFinder {
 public:
  UseFinder(FirstMap& map, const ecosystems::SourceTree& tree, const ecosystems::Survey& survey,
            const KnownFiles& known)
      : map_(map),
        tree_(tree),
        survey_(survey),
        known_(known),
        top_code_(compile_globs(top_code(map, survey))),
        uses_(map.packages.size()) {}

  UsedFiles find() {
    for (size_t index = 0; index < map_.packages.size(); ++index) note_declared_files(index);
    UsedFiles used;
    for (size_t user = 0; user < map_.packages.size(); ++user) {
      for (const auto& [path, uses] : uses_[user])
        record(user, path, overlaps_other_use(user, path) ? used.sources : used.*uses);
      adopt_loose_prose(map_.packages[user]);
    }
    return used;
  }

 private:
  using Class = Uses UsedFiles::*;

  [[nodiscard]] bool is_owned_by_top_only(std::optional<size_t> owner) const {
    return !owner || map_.packages[*owner].root.empty();
  }

  [[nodiscard]] bool is_test(std::string_view path, std::optional<size_t> owner) const {
    return owner && known_.any_test.matches(path_below(path, map_.packages[*owner].root));
  }

  // Whether a change to the file would fail to select what a package needs it for, unless the map is told.
  [[nodiscard]] bool would_miss(size_t user, std::string_view path, Purpose purpose) const {
    const std::optional<size_t> owner = map_.owner_of(path);
    if (is_test(path, owner)) return owner != user || purpose != Purpose::test;
    if (is_owned_by_top_only(owner) && known_.any_chore.matches(path)) return true;
    if (!owner) return false;  // It runs everything.
    if (known_.any_doc.matches(path_below(path, map_.packages[*owner].root))) return true;
    if (owner == user || (is_owned_by_top_only(owner) && !top_code_.matches(path))) return false;
    const auto dependency = map_.packages[user].depends.find(*owner);
    return dependency == map_.packages[user].depends.end() || dependency->second.purpose < purpose;
  }

  void note_use(size_t user, const std::string& path, Class uses) {
    const std::span<const std::string> files = tree_.has(path) ? std::span(&path, 1) : tree_.below(path);
    const Purpose purpose = uses == &UsedFiles::tests ? Purpose::test : Purpose::build;
    if (path == map_.packages[user].root || path.empty() ||
        std::ranges::none_of(files, [&](const std::string& file) { return would_miss(user, file, purpose); })) {
      return;
    }
    Class& known = uses_[user].try_emplace(path, uses).first->second;
    if (known != uses) known = &UsedFiles::sources;
  }

  // Only one rule decides a file, and `source` stands for the other classes.
  [[nodiscard]] bool overlaps_other_use(size_t user, const std::string& path) const {
    const Class own = uses_[user].at(path);
    return own != &UsedFiles::sources && std::ranges::any_of(uses_[user], [&](const auto& other) {
             return other.second != own && (is_within(path, other.first) || is_within(other.first, path));
           });
  }

  void record(size_t user, const std::string& path, Uses& uses) {
    FirstMap::Package& package = map_.packages[user];
    const bool is_own = map_.owner_of(path) == user;
    const std::string glob =
        literal_glob(is_own ? path_below(path, package.root) : path) + (tree_.has(path) ? "" : "/");
    (is_own ? uses.inside : uses.elsewhere)[glob].insert(user);
    if (!is_own) package.extra_paths.insert(glob);
  }

  void note_declared_files(size_t index) {
    const FirstMap::Package& package = map_.packages[index];
    for (const size_t at : package.projects) {
      const ecosystems::Project& project = survey_.projects[at];
      for (const std::string& readme : project.manifest.readmes) note_use(index, readme, &UsedFiles::readmes);
      for (const auto& [requirement, targets] : project.dependencies) {
        if (!targets.empty()) continue;
        note_use(index, *requirement.path,
                 requirement.purpose == Purpose::test ? &UsedFiles::tests : &UsedFiles::sources);
      }
      // What it offers from a folder of tests probably leans on the rest of that folder.
      for (const std::string& entry : project.manifest.entry_points) {
        if (!is_within(entry, package.root)) continue;
        const std::string_view below = path_below(entry, package.root);
        const std::string folder = join_path(package.root, below.substr(0, below.find('/')));
        const bool in_tests = is_test(folder + "/any", index);
        if (in_tests || tree_.has(entry)) note_use(index, in_tests ? folder : entry, &UsedFiles::sources);
      }
    }
  }

  // A site often takes its pages from the top. Owning only those leaves the rest to `unowned`.
  void adopt_loose_prose(FirstMap::Package& package) const {
    static const Glob trials("**/{e2e,example,examples,integration,integrations,samples,test,tests}/**");
    if (trials.matches(package.root + "/any")) return;
    if (package.root.empty() || (!package.builds_site && !package.tests_prose)) return;
    for (const std::string& pattern : known_.docs_folder + known_.docs_site) {
      const Glob glob(pattern);
      const auto is_loose = [&](const std::string& path) {
        return glob.matches(path) && is_owned_by_top_only(map_.owner_of(path));
      };
      if (std::ranges::any_of(tree_.starting_with("doc"), is_loose)) package.extra_paths.insert(pattern);
    }
  }

  FirstMap& map_;
  const ecosystems::SourceTree& tree_;
  const ecosystems::Survey& survey_;
  const KnownFiles& known_;
  const GlobList top_code_;
  std::vector<std::map<std::string, Class>> uses_;  // By package, then by path.
};

}  // namespace

UsedFiles find_used_files(FirstMap& map, const ecosystems::SourceTree& tree, const ecosystems::Survey& survey,
                          const KnownFiles& known) {
  return UseFinder(map, tree, survey, known).find();
}

}  // namespace ciplan
