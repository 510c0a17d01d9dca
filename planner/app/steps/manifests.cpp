#include "app/steps/manifests.h"

#include <algorithm>

#include "advice/init/first_map.h"
#include "ecosystems/discovery.h"
#include "ecosystems/lockfile.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

using ecosystems::Project;

bool is_manifest_name(std::string_view name) {
  return std::ranges::any_of(ecosystems::all_ecosystems(), [&](const ecosystems::Ecosystem& ecosystem) {
    return std::ranges::count(ecosystem.manifest_names, name) != 0;
  });
}

bool is_likely_read(std::string_view path) {
  static const Glob beside_manifests("{tsconfig*.json,*requirements*.{txt,in},.pnpmfile.?js,config.toml}");
  static const Glob of_ci(".github/**/*.{bash,cjs,js,mjs,ps1,py,sh,ts,yaml,yml}");
  const std::string_view name = ecosystems::file_name(path);
  const auto is_shared = [&](const ecosystems::Ecosystem& ecosystem) {
    return std::ranges::count(ecosystem.workspace_files, name) != 0;
  };
  return (is_manifest_name(name) || std::ranges::any_of(ecosystems::all_ecosystems(), is_shared) ||
          beside_manifests.matches(name) || of_ci.matches(path)) &&
         !ecosystems::is_installed(path);
}

// A glob may name a manifest or its folder. Those above it are read too, since one may be the root of its workspace.
void narrow_search(const ecosystems::SourceTree& tree, const GlobList& where, ecosystems::SurveyOptions& options) {
  std::set<std::string_view> wanted;
  std::vector<std::string_view> others;
  for (const std::string& path : tree.paths()) {
    if (!is_manifest_name(ecosystems::file_name(path))) continue;
    const std::string_view folder = parent_directory(path);
    const auto takes = [&](const Glob& glob) { return glob.matches(path) || glob.matches(folder); };
    if (std::ranges::any_of(where.excluded, takes)) {
      options.excluded.add(escape_glob(path));
    } else if (std::ranges::none_of(where.included, takes)) {
      others.emplace_back(path);
    } else {
      for (std::string_view above = folder; wanted.insert(above).second;) above = parent_directory(above);
      const auto spells_out = [&](const Glob& glob) {
        return takes(glob) && !glob.pattern().ends_with('/') && glob.pattern().find("**") == std::string::npos;
      };
      if (std::ranges::any_of(where.included, spells_out)) options.roots.emplace_back(folder);
    }
  }
  for (const std::string_view path : others) {
    if (!wanted.contains(parent_directory(path))) options.excluded.add(escape_glob(path));
  }
}

PackageId package_at(size_t index) { return {static_cast<uint32_t>(index)}; }

DependencyKind kind_for(ecosystems::Purpose purpose) {
  if (purpose == ecosystems::Purpose::build) return DependencyKind::build;
  return purpose == ecosystems::Purpose::runtime ? DependencyKind::runtime : DependencyKind::test;
}

// Turns a first map into what the loader takes.
class FoundWriter {
 public:
  FoundWriter(const ecosystems::SourceTree& tree, const ecosystems::Survey& survey)
      : tree_(tree), survey_(survey), index_(survey.projects), first_(make_first_map(tree, survey)) {}

  Found write() {
    for (const FirstMap::Package& package : first_.packages) add_package(package);
    for (const FirstMap::Rule& rule : first_.rules) add_rule(rule);
    for (size_t index = 0; index < survey_.projects.size(); ++index) {
      add_warnings(survey_.projects[index].manifest);
      if (survey_.projects[index].manifest.workspace) add_workspace_files(index);
    }
    return std::move(found_);
  }

 private:
  void add_package(const FirstMap::Package& package) {
    by_name_.emplace(package.name, package_at(found_.packages.size()));
    FoundPackage& found = found_.packages.emplace_back(FoundPackage{package.name, package.root});
    for (const size_t project : package.projects) {
      if (found.manager_name.empty()) found.manager_name = survey_.projects[project].manifest.name;
    }
    for (const auto& [other, dependency] : package.depends)
      found.depends.push_back({package_at(other), kind_for(dependency.purpose), {}});
    found.extra_paths.assign(package.extra_paths.begin(), package.extra_paths.end());
  }

  // A list of tasks becomes a class of their packages' files, which holds whatever tasks the map defines.
  void add_rule(const FirstMap::Rule& written) {
    FoundRule found;
    Rule& rule = found.rule;
    GlobList& unless_inside = written.key == "match" ? rule.match : rule.outside;
    for (const std::string& glob : written.globs) (written.key == "inside" ? rule.inside : unless_inside).add(glob);
    for (const std::string& name : written.packages) rule.packages.push_back(by_name_.at(name));
    rule.skip_symlinks = written.skip_symlinks;
    for (const std::string& selector : written.tasks) {
      const size_t colon = selector.find(':');
      found.file_class = selector.ends_with('*') ? "source" : "tests";
      if (colon != std::string::npos) {
        rule.readers.push_back(by_name_.at(selector.substr(0, colon)));
      } else {
        for (const auto& [name, package] : by_name_) rule.readers.push_back(package);
      }
    }
    constexpr std::string_view as = "as: ";
    if (written.tasks.empty() && written.effect.starts_with(as)) found.file_class = written.effect.substr(as.size());
    rule.effect.kind = written.effect == "run: none" ? Effect::Kind::none : Effect::Kind::all;
    if (!found.file_class.empty()) rule.effect.kind = Effect::Kind::classes;
    found_.rules.push_back(std::move(found));
  }

  // What may hide an edge. `check` has the rest.
  void add_warnings(const ecosystems::Manifest& manifest) {
    constexpr size_t most = 10;
    const std::vector<Problem>& problems = manifest.errors.empty() ? manifest.warnings : manifest.errors;
    if (problems.empty() || !manifest.unknown_requirements || found_.warnings.size() == most) return;
    Problem& warning = found_.warnings.emplace_back(problems.front());
    warning.hint = "while its dependencies cannot be read, the package depends on all that it could";
  }

  [[nodiscard]] std::optional<PackageId> package_of(const Project& project) const {
    const std::optional<size_t> owner = first_.owner_of(project.manifest.path);
    return owner ? std::optional(package_at(*owner)) : std::nullopt;
  }

  // The member whose closure is the project's, or null. One that asks for nothing can only load what is installed for
  // the member around it.
  [[nodiscard]] const ecosystems::Manifest* listed_as(const Project& project, size_t root) const {
    const ecosystems::Manifest& manifest = project.manifest;
    if (project.installer == root) return &manifest;
    if (!manifest.ecosystem->lends_root_dependencies || !manifest.requirements.empty() || manifest.unknown_requirements)
      return nullptr;
    for (std::string_view above = manifest.directory; !above.empty();) {
      above = parent_directory(above);
      for (const size_t index : index_.at(above, manifest.ecosystem)) {
        const Project& outer = survey_.projects[index];
        if (outer.manifest.ecosystem == manifest.ecosystem) return listed_as(outer, root);
      }
    }
    return nullptr;
  }

  // The members, and those that the workspace may serve though its lockfile does not say how.
  [[nodiscard]] std::vector<ResolvedFile::Reader> readers_of(size_t root) const {
    std::vector<ResolvedFile::Reader> readers;
    for (const size_t index : packages_sharing(survey_, root)) {
      const Project& project = survey_.projects[index];
      if (const ecosystems::Manifest* member = listed_as(project, root)) {
        const bool has_closure = !survey_.projects[root].manifest.hides_closures;
        readers.push_back({*package_of(project), has_closure, member->directory, member->name});
      } else if (project.workspace == root ||
                 lockfiles_beside(tree_, survey_.projects[project.installer].manifest).empty()) {
        readers.push_back({*package_of(project)});
      }
    }
    const std::optional<PackageId> holder = package_of(survey_.projects[root]);
    if (holder && std::ranges::count(readers, *holder, &ResolvedFile::Reader::package) == 0)
      readers.push_back({*holder});
    return readers;
  }

  void add_file(ResolvedFile::Kind kind, const std::string& path, std::vector<ResolvedFile::Reader> readers) {
    const auto takes_it_in = [&](const ecosystems::LocalDependency& dependency) {
      return dependency.projects.empty() && is_within(path, *dependency.requirement.path);
    };
    for (const Project& project : survey_.projects) {
      if (project.is_package && std::ranges::any_of(project.dependencies, takes_it_in))
        readers.push_back({*package_of(project)});
    }
    found_.files.push_back({kind, path, std::move(readers)});
  }

  void add_workspace_files(size_t root) {
    const ecosystems::Manifest& manifest = survey_.projects[root].manifest;
    const std::vector<std::string> lockfiles = lockfiles_beside(tree_, manifest);
    const std::vector<ResolvedFile::Reader> readers =
        lockfiles.empty() ? std::vector<ResolvedFile::Reader>() : readers_of(root);
    if (readers.empty()) return;
    for (const std::string& path : lockfiles) add_file(ResolvedFile::Kind::lockfile, path, readers);
    std::set<std::string> recorded;
    for (const ecosystems::LockedPart& part : manifest.ecosystem->locked_parts) {
      const std::string path = join_path(manifest.directory, part.file);
      if (tree_.has(path) && recorded.insert(path).second) add_file(ResolvedFile::Kind::manifest, path, readers);
    }
  }

  const ecosystems::SourceTree& tree_;
  const ecosystems::Survey& survey_;
  const ecosystems::ProjectIndex index_;
  const FirstMap first_;
  std::map<std::string, PackageId> by_name_;
  Found found_;
};

}  // namespace

Found read_manifests(Snapshot& snapshot, const GlobList* where, std::vector<std::string> roots) {
  std::vector<std::string> paths;
  paths.reserve(snapshot.files().size());
  for (const ListedFile& file : snapshot.files()) paths.push_back(file.path);
  // The readers take any Error for a broken manifest, and go on.
  std::optional<git::NotFetched> first_absent;
  std::set<ObjectId> lacking;
  const ecosystems::SourceTree tree(std::move(paths), [&](const std::string& path) {
    try {
      if (std::optional<std::string> bytes = snapshot.read(path)) return std::move(*bytes);
    } catch (const git::NotFetched& absent) {
      if (!first_absent) first_absent = absent;
      lacking.insert(absent.id());
      throw;
    }
    throw Error(Exit::bad_input, concat(in_quotes(path), " does not lead to a file"));
  });
  ecosystems::SurveyOptions options = {.roots = std::move(roots), .reads_sources = false};
  if (where != nullptr) narrow_search(tree, *where, options);
  const ecosystems::Survey survey = survey_repository(tree, options);
  const bool has_package = std::ranges::any_of(survey.projects, &Project::is_package);
  Found found = has_package && !first_absent ? FoundWriter(tree, survey).write() : Found();
  if (first_absent) throw_lacking_manifests(snapshot, std::move(lacking), *first_absent);
  return found;
}

void throw_lacking_manifests(Snapshot& snapshot, std::set<ObjectId> lacking, const git::NotFetched& absent) {
  lacking.insert(absent.id());
  for (const ListedFile& file : snapshot.files()) {
    try {
      if (is_likely_read(file.path)) snapshot.read(file.path);
    } catch (const git::NotFetched& another) {
      lacking.insert(another.id());
    }
  }
  throw FilesNotFetched(absent, std::move(lacking));
}

}  // namespace ciplan::app
