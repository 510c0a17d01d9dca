// Some files hold entries for many packages: a workspace's lockfile, its root's manifest, a central list of versions.
// Each becomes a `Resolution`, with a digest for each package of only the entries that concern it. Where that cannot be
// worked out, the package gets a digest of the whole file, so that any change selects it.
#include "discover/resolutions.h"

#include <algorithm>

#include "discover/steps.h"
#include "ecosystems/document.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::discover {
namespace {

Digest digest_text(const SourceFile& file) { return Sha256().text(file.text).digest(); }

// Of a workspace's file, without the tables whose entries members inherit.
Digest digest_common_parts(const SourceFile& file) {
  const auto is_inherited = [&](const std::vector<std::string_view>& keys, const Value& /*value*/) {
    return std::ranges::any_of(ecosystems::all_ecosystems(), [&](const Ecosystem& ecosystem) {
      return std::ranges::any_of(ecosystem.inherited_tables, [&](const ecosystems::InheritedTable& table) {
        return table.keys == keys && table.file == file_name(file.name);
      });
    });
  };
  return ecosystems::digest_value(ecosystems::Document(file).top(), is_inherited);
}

class WorkspaceResolver {
 public:
  WorkspaceResolver(const Tree& tree, Discovered& found, const ProjectIndex& index, size_t root)
      : tree_(tree), found_(found), projects_(found.survey.projects), index_(index), root_(root) {}

  void run() {
    const Manifest& root = projects_[root_].manifest;
    find_readers();
    if (readers_.empty()) return;
    for (const std::string& path : lockfiles_beside(tree_, root)) add_lockfile(path);
    if (!root.workspace) return;
    for (const auto& [key, entry] : root.inheritable) {
      if (entry.form != Requirement::Form::code || !entry.path) continue;
      for (const size_t holder : index_.holding(*entry.path)) leading_into_.emplace(holder, key);
    }
    std::set<std::string> added;
    for (const ecosystems::InheritedTable& table : root.ecosystem->inherited_tables) {
      const std::string path = join_path(root.directory, table.file);
      if (tree_.has(path) && added.insert(path).second) add_manifest(path);
    }
    if (Resolution unification = resolve_unification(tree_, found_, root_); !unification.readers.empty())
      found_.resolutions.push_back(std::move(unification));
  }

 private:
  // The member whose closure is the project's. One that asks for nothing can only load what is installed for the member
  // around it.
  [[nodiscard]] std::optional<size_t> listed_as(size_t project) const {
    const Manifest& manifest = projects_[project].manifest;
    if (projects_[project].installer == root_) return project;
    if (!manifest.ecosystem->hoists_root_dependencies || !manifest.requirements.empty() ||
        manifest.unknown_requirements)
      return std::nullopt;
    for (std::string_view above = manifest.directory; !above.empty();) {
      above = parent_directory(above);
      for (const size_t outer : index_.at(above, manifest.ecosystem)) {
        if (projects_[outer].manifest.ecosystem == manifest.ecosystem) return listed_as(outer);
      }
    }
    return std::nullopt;
  }

  // The members, and those that the workspace may serve though its lockfile does not say how.
  void find_readers() {
    for (const size_t project : packages_sharing(found_.survey, root_)) {
      const std::optional<size_t> member = listed_as(project);
      const bool has_no_lockfile = lockfiles_beside(tree_, projects_[projects_[project].installer].manifest).empty();
      if (member || projects_[project].workspace == root_ || has_no_lockfile)
        readers_.push_back({found_.package_of(project), {}, member});
    }
    const std::optional<size_t> holder = found_.owner_of(projects_[root_].manifest.directory);
    if (holder && std::ranges::count(readers_, *holder, &Resolution::Reader::package) == 0)
      readers_.push_back({*holder, {}});
    std::ranges::stable_sort(readers_, {}, &Resolution::Reader::package);
  }

  // For a reader that any change to the file may concern. A file that is too large even to be read goes by its id.
  [[nodiscard]] Digest digest_whole(const std::string& path) const {
    try {
      return *tree_.parsed(path, digest_text);
    } catch (const Error&) {
      return Sha256().bytes(tree_.find(path)->id.bytes).digest();
    }
  }

  // Null if the lockfile cannot be read, or is not understood.
  [[nodiscard]] std::shared_ptr<const ecosystems::Closures> closures_in(const std::string& path) const {
    try {
      const auto parsed = tree_.parsed(path, ecosystems::Closures::read);
      return *parsed ? std::shared_ptr<const ecosystems::Closures>(parsed, &**parsed) : nullptr;
    } catch (const Error&) {
      return nullptr;
    }
  }

  // Where a lockfile does not say what its members ask for, their manifests do.
  void add_member_requirements(Resolution& resolution) const {
    const ecosystems::Closures& closures = *resolution.closures;
    const Manifest& root = projects_[root_].manifest;
    std::vector<const Manifest*> members;
    for (Resolution::Reader& reader : resolution.readers) {
      for (const size_t project : found_.packages[reader.package].projects) {
        const Manifest& manifest = projects_[project].manifest;
        if (manifest.ecosystem == root.ecosystem && closures.of(manifest)) reader.member = project;
      }
      const Manifest* member = reader.member ? &projects_[*reader.member].manifest : nullptr;
      const bool is_known = member != nullptr && member->ecosystem == root.ecosystem && !member->unknown_requirements;
      if (is_known && !root.unknown_requirements) {
        members.push_back(member);
      } else {
        reader.member.reset();
      }
    }
    resolution.closures = std::make_shared<const ecosystems::Closures>(closures.with_requirements_of(root, members));
  }

  void add_lockfile(const std::string& path) {
    Resolution resolution = {Resolution::Kind::lockfile, {path}, readers_, closures_in(path)};
    const Manifest& root = projects_[root_].manifest;
    const bool lacks_members = resolution.closures && !resolution.closures->lockfile().by_descriptor.empty();
    if (lacks_members) add_member_requirements(resolution);
    const ecosystems::Closures* closures = resolution.closures.get();
    for (Resolution::Reader& reader : resolution.readers) {
      if (root.has_ambiguous_lockfile || (!root.workspace && !lacks_members)) reader.member.reset();
      const auto own =
          closures != nullptr && reader.member ? closures->of(projects_[*reader.member].manifest) : std::nullopt;
      reader.digest = own ? Sha256().bytes(closures->shared()).bytes(*own).digest() : digest_whole(path);
    }
    found_.resolutions.push_back(std::move(resolution));
  }

  // The keys of the entries in that file which the project takes.
  [[nodiscard]] std::set<std::string_view> inherited_by(size_t project, const std::string& path) const {
    const auto& entries = projects_[root_].manifest.inheritable;
    std::set<std::string_view> keys;
    for (auto [at, last] = leading_into_.equal_range(project); at != last; ++at) {
      if (entries.at(std::string(at->second)).file == path) keys.insert(at->second);
    }
    for (const Requirement& requirement : projects_[project].manifest.requirements) {
      const auto entry = entries.find(requirement.inherits);
      if (entry != entries.end() && entry->second.file == path) keys.insert(entry->first);
    }
    return keys;
  }

  // An entry that the root takes, or that no member does, concerns them all.
  [[nodiscard]] Digest digest_for_all(const std::string& path) const {
    std::set<std::string_view> taken;
    for (const Resolution::Reader& reader : readers_) {
      if (reader.member) taken.merge(inherited_by(*reader.member, path));
    }
    for (const std::string_view key : inherited_by(root_, path)) taken.erase(key);
    Sha256 hash;
    hash.bytes(*tree_.parsed(path, digest_common_parts));
    for (const auto& [key, entry] : projects_[root_].manifest.inheritable) {
      if (entry.file == path && !taken.contains(key)) hash.text(key).bytes(entry.as_written);
    }
    return hash.digest();
  }

  void add_manifest(const std::string& path) {
    const Manifest& root = projects_[root_].manifest;
    Resolution resolution = {Resolution::Kind::manifest, {path}, readers_};
    const std::optional<Digest> for_all = root.errors.empty() ? std::optional(digest_for_all(path)) : std::nullopt;
    for (Resolution::Reader& reader : resolution.readers) {
      if (!for_all || !reader.member || !projects_[*reader.member].manifest.errors.empty()) {
        reader.digest = digest_whole(path);
        continue;
      }
      Sha256 hash;
      for (const std::string_view key : inherited_by(*reader.member, path))
        hash.text(key).bytes(root.inheritable.at(std::string(key)).as_written);
      reader.digest = hash.bytes(*for_all).digest();
    }
    found_.resolutions.push_back(std::move(resolution));
  }

  const Tree& tree_;
  Discovered& found_;
  const std::vector<Project>& projects_;
  const ProjectIndex& index_;
  size_t root_;
  // An entry that stands for some code counts for the project that holds it, and so for those that import it.
  std::multimap<size_t, std::string_view> leading_into_;
  std::vector<Resolution::Reader> readers_;  // Without their digests.
};

void add_partial_inputs(Discovered& found) {
  std::map<std::string_view, std::vector<Resolution::Reader>> readers_by_path;
  for (size_t package = 0; package < found.packages.size(); ++package) {
    for (const size_t project : found.packages[package].projects) {
      for (const auto& [path, digest] : found.survey.projects[project].manifest.partial_inputs)
        readers_by_path[path].push_back({package, digest});
    }
  }
  for (auto& [path, readers] : readers_by_path)
    found.resolutions.push_back({Resolution::Kind::manifest, {std::string(path)}, std::move(readers)});
}

}  // namespace

// The lockfile of any other package lies among its own files. At the top it would be taken for everyone's.
void add_resolutions(const Tree& tree, Discovered& found) {
  const ProjectIndex index(found.survey.projects);
  for (size_t root = 0; root < found.survey.projects.size(); ++root) {
    const Project& project = found.survey.projects[root];
    if (project.manifest.workspace || (project.is_package && project.manifest.directory.empty()))
      WorkspaceResolver(tree, found, index, root).run();
  }
  add_partial_inputs(found);
}

ResolutionChange::ResolutionChange(const Resolution& before, const Resolution& after, const Discovered& head)
    : after_(after), head_(head) {
  if (before.closures && after.closures) lockfile_.emplace(*before.closures, *after.closures);
}

std::string ResolutionChange::cause_for(const Resolution::Reader& reader, const std::string& path) {
  if (after_.kind == Resolution::Kind::unification) return path + " changed what the whole workspace is built with";
  if (after_.kind == Resolution::Kind::manifest) return path + " changed";
  if (!lockfile_) return path + " changed, and its two versions cannot be compared";
  const std::optional<std::string> cause =
      reader.member ? lockfile_->cause_for(head_.survey.projects[*reader.member].manifest) : std::nullopt;
  return cause.value_or(path + " changed, and does not say what this package takes from it");
}

}  // namespace ciplan::discover
