// A project's inputs are the files that it imports, and the projects and paths that any of those name.
#include <algorithm>

#include "ecosystems/computed.h"
#include "ecosystems/document.h"
#include "ecosystems/dotnet/dotnet.h"
#include "ecosystems/dotnet/evaluation.h"
#include "ecosystems/dotnet/solution.h"
#include "ecosystems/lookup.h"
#include "ecosystems/mentions.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems::dotnet {
namespace {

// What one project takes from NuGet.
struct Packages {
  std::map<std::string, Requirement> named = {};  // By the name in lower case.
  bool has_computed_name = false;
  bool may_get_others = false;                               // Through a project or an SDK.
  std::shared_ptr<const std::set<std::string>> locked = {};  // All that it gets, if it has a lockfile.
};

bool may_be(const Evaluation::Values& values, std::string_view word) {
  return std::ranges::any_of(values, [&](const std::string& value) { return may_be_same(lowercase(value), word); });
}

bool suggests_tests(std::string_view name) {
  return name.find("test") != std::string_view::npos || name.starts_with("xunit") || name.starts_with("nunit") ||
         name.starts_with("tunit");
}

std::set<std::string> parse_locked_names(const SourceFile& file) {
  const Document lockfile(file);
  std::set<std::string> names;
  for (const Value& framework : lockfile.table(lockfile["dependencies"])) {
    for (const Value& package : lockfile.table(framework)) names.insert(lowercase(package.key));
  }
  return names;
}

// Null if the lockfile is absent or damaged, so that every pinned version counts.
std::shared_ptr<const std::set<std::string>> locked_names(const Tree& tree, std::string_view directory) {
  const ListedFile* file = tree.find(join_path(directory, "packages.lock.json"));
  try {
    const auto names = file != nullptr ? tree.parsed(*file, parse_locked_names) : nullptr;
    return names && !names->empty() ? names : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

// With transitive pinning a version also holds for the dependencies of dependencies, which only a lockfile lists.
Digest digest_central_versions(const CentralVersions& versions, const Evaluation& evaluation,
                               const Packages& packages) {
  Sha256 hash;
  hash.bytes(versions.of_common_parts);
  for (const Evaluation::File& file : evaluation.files()) {
    for (const std::string& name : file.contents->used_properties) {
      if (const auto found = versions.by_property.find(name); found != versions.by_property.end())
        hash.bytes(found->second);
    }
  }
  const Evaluation::Values is_managed = evaluation.values_of("managepackageversionscentrally");
  if (!is_managed.empty() && !may_be(is_managed, "true")) return hash.digest();
  const bool is_pinned = may_be(evaluation.values_of("centralpackagetransitivepinningenabled"), "true");
  const bool has_packages = packages.may_get_others || !packages.named.empty();
  if (packages.has_computed_name || (is_pinned && has_packages && !packages.locked))
    return hash.bytes(versions.of_all).digest();
  std::set<std::string> names = is_pinned && packages.locked ? *packages.locked : std::set<std::string>();
  for (const auto& [name, requirement] : packages.named) names.insert(name);
  for (const std::string& name : names) {
    if (const auto found = versions.by_package.find(name); found != versions.by_package.end())
      hash.bytes(found->second);
  }
  return hash.digest();
}

std::optional<StatedVersion> version_of(const Evaluation& evaluation) {
  for (const std::string_view property : {"packageversion", "version"}) {
    if (!evaluation.values_of(property).empty()) return evaluation.stated(property);
  }
  return evaluation.values_of("versionsuffix").empty() ? evaluation.stated("versionprefix") : std::nullopt;
}

class ProjectReader {
 public:
  explicit ProjectReader(const Tree& tree) : tree_(tree), index_(tree) {}

  ManifestsByDirectory read() {
    for (const ListedFile& file : tree_.files()) {
      if (is_dotnet_project(file.path) && !is_installed(file.path)) add_project(file.path);
    }
    for (const ListedFile& file : tree_.files()) {
      if (is_solution(file.path) && !is_installed(file.path)) read_solution(file.path);
    }
    // A reference may lead to a project of another language, so the list grows meanwhile.
    for (size_t next = 0; next < projects_.size();) read_project(std::string(projects_[next++]));
    for (auto& [manifest, requirement] : package_references_) {
      for (auto [at, last] = by_package_id_.equal_range(requirement.name); at != last; ++at) {
        manifest->requirements.push_back(requirement);
        manifest->requirements.back().name = manifests_.at(at->second).name;
      }
    }
    return std::move(manifests_);
  }

 private:
  Manifest& manifest_beside(const std::string& path) {
    const std::string directory(parent_directory(path));
    return manifests_.try_emplace(directory, Manifest{nullptr, directory, path}).first->second;
  }

  Manifest& add_project(const std::string& path) {
    if (known_.insert(path).second) projects_.push_back(path);
    Manifest& manifest = manifest_beside(path);
    if (manifest.is_package) return manifest;
    manifest.is_package = true;
    manifest.path = path;
    manifest.name = file_name(path).substr(0, file_name(path).rfind('.'));
    return manifest;
  }

  // False if the path leads to no project.
  bool add_edges(Manifest& manifest, std::string_view start, std::string_view written, Requirement edge) {
    std::vector<std::string> paths = index_.find(start, written);
    std::erase_if(paths, std::not_fn(is_project_file));
    if (written.starts_with('*') && paths.size() > 1) edge.certainty = Certainty::likely;
    for (const std::string& path : paths) {
      edge.path = add_project(path).directory;
      manifest.requirements.push_back(edge);
    }
    return !paths.empty();
  }

  void read_solution(const std::string& path) {
    const std::string_view directory = parent_directory(path);
    std::shared_ptr<const Solution> solution;
    try {
      solution = tree_.parsed(path, parse_solution);
    } catch (const Error& error) {
      note_error(manifest_beside(path), error);
      return;
    }
    for (const Solution::Entry& entry : solution->entries) {
      for (const std::string& project : index_.find(directory, entry.path)) {
        if (!is_project_file(project)) continue;
        Manifest& manifest = add_project(project);
        Digest& digest = manifest.partial_inputs[path];
        digest = Sha256().bytes(digest).bytes(solution->of_common_parts).bytes(entry.digest).digest();
        const Requirement edge = {"", Purpose::build, path, entry.place};
        for (const std::string& other : entry.built_after) add_edges(manifest, directory, other, edge);
        // So that it is not taken for a fixture, whatever its folder is called.
        if (Manifest& lister = manifest_beside(path); !lister.is_package)
          add_edges(lister, directory, entry.path, edge);
      }
    }
  }

  void read_project(const std::string& path) {
    Manifest& manifest = manifest_beside(path);
    const Evaluation evaluation(tree_, index_, path);
    for (const Error& error : evaluation.errors()) note_error(manifest, error);
    // Other languages find their inputs in ways of their own.
    if (!is_dotnet_project(path)) manifest.unknown_requirements = Purpose::build;
    Packages packages = {.locked = locked_names(tree_, manifest.directory)};
    bool has_tests =
        suggests_tests(lowercase(file_name(path))) || may_be(evaluation.values_of("istestproject"), "true");
    for (const Evaluation::File& file : evaluation.files()) {
      if (!file.contents) continue;
      for (const std::string& sdk : file.contents->sdks) {
        packages.may_get_others |= !sdk.starts_with("microsoft.net.sdk");
        has_tests |= suggests_tests(sdk);
      }
      for (const Statement& statement : file.contents->statements) {
        if (statement.kind == Statement::Kind::import) continue;
        for (const std::string& list : evaluation.expand(statement.text, file.path)) {
          for (const std::string_view text : split(list, ';')) {
            if (!trim(text).empty()) add_text(manifest, file.path, statement, trim(text), packages);
          }
        }
      }
    }
    add_imported_files(manifest, evaluation, packages);
    add_nested_sources(manifest, path, evaluation);
    for (const std::string_view name : {"global.json", "nuget.config", "NuGet.config", "NuGet.Config", ".globalconfig",
                                        "Directory.Build.rsp", ".config/dotnet-tools.json"})
      add_settings_above(tree_, manifest, name, true);
    add_settings_above(tree_, manifest, ".editorconfig");  // It sets which warnings are errors.

    for (auto& [name, requirement] : packages.named) {
      has_tests |= suggests_tests(name);
      package_references_.emplace_back(&manifest, std::move(requirement));
    }
    if (has_tests && manifest.scripts.empty()) manifest.scripts.push_back({Script::Role::test});
    if (const std::optional<StatedVersion> version = version_of(evaluation)) manifest.versions.push_back(*version);
    Evaluation::Values ids = evaluation.values_of("packageid");
    if (ids.empty()) ids = evaluation.expand("$(MSBuildProjectName)", path);
    for (const std::string& id : ids) by_package_id_.emplace(lowercase(id), manifest.directory);
  }

  void add_text(Manifest& manifest, const std::string& file, const Statement& statement, std::string_view text,
                Packages& packages) {
    Requirement use = {"", Purpose::build, file, statement.place};
    const bool is_item = statement.kind == Statement::Kind::item;
    if (is_item && statement.name.ends_with("packagereference")) {
      use.name = lowercase(text);
      packages.has_computed_name |= text.find('*') != std::string_view::npos;
      packages.named.emplace(use.name, use);
    } else if (is_item && statement.name == "projectreference") {
      packages.may_get_others = true;
      add_project_reference(manifest, text, use);
    } else if (is_item) {
      use.claims = statement.name == "compile";
      // Such an item mostly holds what the SDK has found or made.
      const bool is_computed = text.starts_with('*') && statement.text.find('(') != std::string::npos;
      if (is_computed) use.certainty = Certainty::likely;
      if (is_project_file(text) && !is_computed && add_edges(manifest, manifest.directory, text, use)) return;
      const bool starts_with_wildcard = !is_computed && text.starts_with('*');
      add_named_path(tree_, manifest, concat(starts_with_wildcard ? "./" : "", text), use);
    } else if (statement.name != "remove" && statement.name.find("exclude") == std::string::npos) {
      use.certainty = Certainty::likely;
      for (const std::string_view word : command_words(text)) add_word(manifest, statement, word, use);
    }
  }

  void add_project_reference(Manifest& manifest, std::string_view text, Requirement edge) {
    if (file_name(replace_all(text, "\\", "/")).starts_with('*') && text.starts_with('*')) {
      note_unknown_requirements(manifest, Purpose::build, {"this reference is computed", "", edge.file, edge.place});
    } else if (!add_edges(manifest, manifest.directory, text, edge)) {
      // It may lie in a submodule. Otherwise this gives a warning.
      edge.path = follow_path(manifest.directory, before_wildcard(text));
      if (edge.path && text.find('*') == std::string_view::npos) manifest.requirements.push_back(std::move(edge));
    }
  }

  void add_word(Manifest& manifest, const Statement& statement, std::string_view word, const Requirement& use) {
    if (is_project_file(word) && !word.starts_with('*') && add_edges(manifest, manifest.directory, word, use)) return;
    if (word.find_first_of("./\\") == std::string_view::npos) return;
    const size_t first = manifest.requirements.size();
    add_named_path(tree_, manifest, word, use);
    // A folder in a property is where others start from, or where the build writes.
    if (statement.kind != Statement::Kind::property) return;
    const auto is_no_file = [&](const Requirement& added) { return !tree_.has(*added.path); };
    manifest.requirements.erase(std::remove_if(manifest.requirements.begin() + static_cast<ptrdiff_t>(first),
                                               manifest.requirements.end(), is_no_file),
                                manifest.requirements.end());
  }

  static void add_imported_files(Manifest& manifest, const Evaluation& evaluation, const Packages& packages) {
    for (const Evaluation::File& file : evaluation.files()) {
      if (evaluation.errors().empty() && !file.contents->versions.by_package.empty()) {
        Digest& digest = manifest.partial_inputs[file.path];
        digest = Sha256()
                     .bytes(digest)
                     .bytes(digest_central_versions(file.contents->versions, evaluation, packages))
                     .digest();
      } else {
        manifest.requirements.push_back(
            {.name = "", .file = manifest.path, .path = file.path, .form = Requirement::Form::files, .claims = true});
      }
    }
  }

  // The SDK takes in every file below a project, those of an inner project too, unless they are removed.
  void add_nested_sources(Manifest& manifest, const std::string& path, const Evaluation& evaluation) {
    std::string removed;
    for (const Evaluation::File& file : evaluation.files()) {
      for (const Statement& statement :
           file.contents ? std::span(file.contents->statements) : std::span<const Statement>()) {
        if (statement.name == "remove" || statement.name == "defaultitemexcludes")
          removed += concat(';', replace_all(statement.text, "\\", "/"));
      }
    }
    const std::string prefix = manifest.directory.empty() ? "" : manifest.directory + '/';
    for (auto inner = known_.lower_bound(prefix); inner != known_.end() && inner->starts_with(prefix); ++inner) {
      const std::string_view below = parent_directory(std::string_view(*inner).substr(prefix.size()));
      const auto is_removed = [&](std::string_view folder) {
        return removed.find(concat(';', folder, "/**")) != std::string::npos;
      };
      if (below.empty() || is_removed(below) || is_removed(below.substr(0, below.find('/')))) continue;
      add_named_path(tree_, manifest, concat(below, "/**"), {.name = "", .file = path});
    }
  }

  const Tree& tree_;
  BuildFileIndex index_;
  std::vector<std::string> projects_;
  std::set<std::string> known_;  // The same.
  ManifestsByDirectory manifests_;
  std::multimap<std::string, std::string> by_package_id_;  // Directories.
  std::vector<std::pair<Manifest*, Requirement>> package_references_;
};

}  // namespace
}  // namespace ciplan::ecosystems::dotnet

namespace ciplan::ecosystems {

ManifestsByDirectory read_dotnet_projects(const Tree& tree) { return dotnet::ProjectReader(tree).read(); }

}  // namespace ciplan::ecosystems
