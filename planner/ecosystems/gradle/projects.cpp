// Makes manifests of the projects of every build. Projects that share a directory share a manifest, and one whose
// directory holds no file goes with the root.
#include <algorithm>

#include "ecosystems/computed.h"
#include "ecosystems/gradle/gradle.h"
#include "ecosystems/gradle/needs.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems::gradle {
namespace {

using TakenEntries = std::set<const Catalog::Entries::value_type*>;

std::optional<StatedVersion> parse_version_property(const SourceFile& file) {
  std::optional<StatedVersion> version;
  uint32_t number = 0;
  for (const std::string_view line : split(file.text, '\n')) {
    const size_t sign = line.find_first_of("=:");
    ++number;
    if (sign != std::string_view::npos && trim(line.substr(0, sign)) == "version")
      version = {std::string(trim(line.substr(sign + 1))), file.name, {number, 1}};
  }
  return version;
}

// The builds whose plugins and libraries this one can use: those that it includes, and those included beside it.
std::vector<const Build*> builds_seen_from(const Build& build) {
  std::vector<const Build*> builds = {&build};
  std::set<const Build*> seen = {&build};
  for (size_t next = 0; next < builds.size(); ++next) {
    for (const auto* others : {&builds[next]->included, &builds[next]->includers})
      std::ranges::copy_if(*others, std::back_inserter(builds),
                           [&](const Build* other) { return seen.insert(other).second; });
  }
  const auto is_hidden = [&](const Build* other) {
    const bool is_private = file_name(other->root) == "buildSrc" && std::ranges::count(build.included, other) == 0;
    return other == &build || other->includers.empty() || is_private;
  };
  std::erase_if(builds, is_hidden);
  return builds;
}

class ProjectWriter {
 public:
  explicit ProjectWriter(const Tree& tree) : tree_(tree), builds_(find_builds(tree)) {}

  ManifestsByDirectory write() {
    for (const Build& build : builds_) {
      if (!build.includers.empty() && gives_plugins(tree_, build)) with_plugins_.insert(&build);
    }
    for (const Build& build : builds_) {
      Plugins plugins;
      for (const Build* other : builds_seen_from(build)) {
        if (with_plugins_.contains(other)) plugins.add(tree_, *other);
      }
      needs_[&build] = find_needs(tree_, build, plugins);
      add_manifests(build);
    }
    for (const Build& build : builds_) {
      for (size_t index = 0; index < build.projects.size(); ++index) add_needs(build, index);
      add_other_builds(build);
      join_if_projects_unknown(build);
    }
    add_catalogs();
    return std::move(manifests_);
  }

 private:
  [[nodiscard]] const std::string& directory_of(const Build& build, size_t index) const {
    const std::string& directory = build.projects[index].directory;
    return tree_.has_folder(directory) ? directory : build.root;
  }

  Manifest& manifest_of(const Build& build, size_t index) {
    const std::string& directory = directory_of(build, index);
    const std::string& file = build.projects[index].build_file;
    const std::string& path = file.empty() ? build.settings_file : file;
    return manifests_.try_emplace(directory, Manifest{nullptr, directory, path.empty() ? directory : path})
        .first->second;
  }

  void add_manifests(const Build& build) {
    Manifest& root = manifest_of(build, 0);
    if (!build.settings_file.empty()) root.workspace.emplace().takes_all_below = true;
    for (size_t index = 0; index < build.projects.size(); ++index) {
      const Project& project = build.projects[index];
      if (directory_of(build, index) != project.directory) continue;
      Manifest& manifest = manifest_of(build, index);
      const bool has_sources =
          tree_.has_folder(join_path(project.directory, "src")) || needs_[&build][index].has_sources;
      manifest.is_package |= has_sources || project.children.empty() || (index != 0 && !project.build_file.empty());
      if (project.is_listed && root.workspace) root.workspace->include("", project.directory);
      if (project.is_listed && project.path.find('*') == std::string::npos && manifest.name.empty()) {
        manifest.name = project.path;
        if (index != 0) manifest.workspace_directory = build.root;
      }
      if (index == 0)
        manifest.short_name = build.name.empty() || build.name.find('*') != std::string::npos ? "top" : build.name;
    }
  }

  static void add_edge(Manifest& manifest, const std::string& directory, Requirement edge) {
    edge.path = directory;
    if (directory != manifest.directory) manifest.requirements.push_back(std::move(edge));
  }

  // Those tests may lean on the tests that their own project takes.
  void add_tests(const Build& build, Manifest& manifest, size_t first, Requirement use) {
    std::set<size_t> seen = {first};
    for (std::vector<size_t> waiting = {first}; !waiting.empty();) {
      const size_t index = waiting.back();
      waiting.pop_back();
      const std::string& directory = directory_of(build, index);
      if (directory == manifest.directory) continue;
      use.certainty = Certainty::certain;
      add_named_path(tree_, manifest, from_top(directory) + "src/*Test", use);
      Requirement code = use;
      code.form = Requirement::Form::code;
      if (manifest_of(build, index).is_package) add_edge(manifest, join_path(directory, "src/test"), code);
      for (const auto& [other, edge] : needs_[&build][index].edges) {
        if (edge.takes_tests && seen.insert(other).second) waiting.push_back(other);
      }
    }
  }

  void add_needs(const Build& build, size_t index) {
    const Needs& needs = needs_[&build][index];
    Manifest& manifest = manifest_of(build, index);
    for (const auto& [other, edge] : needs.edges) {
      if (edge.needs_package && !manifest_of(build, other).is_package) continue;
      add_edge(manifest, directory_of(build, other), edge.requirement);
      if (edge.takes_tests)
        add_tests(build, manifest, other, {"", *edge.takes_tests, edge.requirement.file, edge.requirement.place});
    }
    for (const auto& [written, use] : needs.paths) add_named_path(tree_, manifest, written, use);
    for (const Setting& setting : build.named) {
      Requirement use = {"", Purpose::build, build.settings_file, setting.place};
      use.certainty = Certainty::likely;
      if (setting.kind != Setting::Kind::version)
        add_named_path(tree_, manifest, from_top(build.root) + setting.value, use);
    }
    if (needs.unknown) note_unknown_requirements(manifest, Purpose::build, *needs.unknown);
    for (const Error& error : needs.errors) note_error(manifest, error);
    if (needs.takes_unknown_tests || !needs.errors.empty()) add_all_tests(build, manifest);
    std::optional<StatedVersion> version = needs.version;
    for (size_t above = index;; above = build.projects[above].parent) {
      const std::string properties = join_path(build.projects[above].directory, "gradle.properties");
      if (tree_.has(properties)) {
        add_named_path(tree_, manifest, from_top("") + properties, {.name = "", .file = manifest.path});
        if (!version) version = version_in(properties);
      }
      if (above == 0) break;
    }
    if (version && !version->text.empty() && directory_of(build, index) == build.projects[index].directory)
      manifest.versions.push_back(*version);
  }

  [[nodiscard]] std::optional<StatedVersion> version_in(const std::string& properties) const {
    try {
      return *tree_.parsed(properties, parse_version_property);
    } catch (const Error&) {
      return std::nullopt;  // A version is only checked where it can be read.
    }
  }

  void add_all_tests(const Build& build, Manifest& manifest) {
    for (const std::string_view folders : {"**/src/test", "**/src/*Test"})
      add_named_path(tree_, manifest, concat(from_top(build.root), folders), {.name = "", .file = manifest.path});
  }

  // Gradle puts the project of an included build in place of any dependency that has its coordinates.
  void add_other_builds(const Build& build) {
    for (const Build* other : builds_seen_from(build)) {
      const bool is_for_all = with_plugins_.contains(other) || std::ranges::count(build.included, other) != 0;
      for (size_t at = 0; at < other->projects.size(); ++at) {
        if (!manifest_of(*other, at).is_package) continue;
        const std::string& path = other->projects[at].path;
        const std::string name = at == 0 ? other->name : path.substr(path.rfind(':') + 1);
        for (size_t index = 0; index < build.projects.size(); ++index) {
          if (!is_for_all && !names_artifact(needs_[&build][index], name)) continue;
          Manifest& manifest = manifest_of(build, index);
          Requirement edge = {"", Purpose::build, build.settings_file.empty() ? manifest.path : build.settings_file};
          edge.is_for_development = with_plugins_.contains(other);
          add_edge(manifest, directory_of(*other, at), edge);
        }
      }
    }
  }

  static bool names_artifact(const Needs& needs, const std::string& name) {
    return needs.artifacts.contains(name) || std::ranges::any_of(needs.entries, [&](const auto& entry) {
             return std::ranges::count(entry.second->second.stands_for, name) != 0;
           });
  }

  // Every project then depends on the root, and the root on every project, so any change runs them all.
  void join_if_projects_unknown(const Build& build) {
    const auto configures_others = [&](size_t index) {
      return !needs_[&build][index].errors.empty() && !build.projects[index].children.empty();
    };
    bool has_unknown_projects = build.computed_projects || !build.errors.empty();
    for (size_t index = 0; index < build.projects.size(); ++index) has_unknown_projects |= configures_others(index);
    if (!has_unknown_projects) return;
    with_unknown_projects_.insert(&build);
    Manifest& root = manifest_of(build, 0);
    root.is_package = true;
    root.unknown_requirements = Purpose::build;
    if (build.computed_projects) note_unknown_requirements(root, Purpose::build, *build.computed_projects);
    for (const Error& error : build.errors) note_error(root, error);
    add_all_tests(build, root);
    for (size_t index = 1; index < build.projects.size(); ++index) {
      Manifest& manifest = manifest_of(build, index);
      if (!build.projects[index].is_listed || build.computed_projects) manifest.name.clear();
      add_edge(manifest, build.root, {.name = "", .file = root.path, .certainty = Certainty::possible});
    }
  }

  // An entry that nothing names may be found in some way that is not seen, so it concerns all.
  void add_catalogs() {
    std::map<std::string_view, std::vector<const Build*>> users;
    TakenEntries taken;
    for (const Build& build : builds_) {
      for (const auto& [name, path] : build.catalogs) users[path].push_back(&build);
      for (const Setting& setting : build.named) {
        if (setting.kind != Setting::Kind::version) continue;
        for (const auto& entry : entries_at_key(tree_, build, catalog_key("versions", setting.value))) {
          for (Needs& needs : needs_[&build]) needs.entries.insert(entry);
        }
      }
      for (const Needs& needs : needs_[&build]) {
        for (const auto& [path, entry] : needs.entries) taken.insert(entry);
      }
    }
    for (const auto& [path, builds] : users) {
      try {
        add_catalog(std::string(path), builds, taken);
      } catch (const Error& error) {
        for (const Build* build : builds) {
          note_error(manifest_of(*build, 0), error);
          for (size_t index = 0; index < build->projects.size(); ++index)
            add_named_path(tree_, manifest_of(*build, index), concat(from_top(""), path),
                           {.name = "", .file = std::string(path)});
        }
      }
    }
  }

  void add_catalog(const std::string& path, const std::vector<const Build*>& builds, const TakenEntries& taken) {
    const Catalog& catalog = *tree_.parsed(path, parse_catalog);
    Sha256 common;
    Sha256 whole;
    for (const auto& entry : catalog.entries) {
      whole.text(entry.first).bytes(entry.second.digest);
      if (!taken.contains(&entry) && !entry.second.is_referred_to) common.text(entry.first).bytes(entry.second.digest);
    }
    common.bytes(catalog.of_common_parts);
    for (const Build* build : builds) {
      for (size_t index = 0; index < build->projects.size(); ++index) {
        const Needs& needs = needs_[build][index];
        std::map<std::string_view, Digest> own;  // Sorted by key, as addresses are not.
        for (const auto& [file, entry] : needs.entries) {
          if (file == path) own.emplace(entry->first, entry->second.digest);
        }
        Sha256 hash = common;
        for (const auto& [key, digest] : own) hash.text(key).bytes(digest);
        if (!needs.errors.empty() || with_unknown_projects_.contains(build)) hash.bytes(whole.digest());
        Digest& digest = manifest_of(*build, index).partial_inputs[path];
        digest = hash.bytes(digest).digest();
      }
    }
  }

  const Tree& tree_;
  std::deque<Build> builds_;
  std::set<const Build*> with_plugins_;
  std::set<const Build*> with_unknown_projects_;
  std::map<const Build*, std::vector<Needs>> needs_;
  ManifestsByDirectory manifests_;
};

}  // namespace
}  // namespace ciplan::ecosystems::gradle

namespace ciplan::ecosystems {

ManifestsByDirectory read_gradle_projects(const Tree& tree) { return gradle::ProjectWriter(tree).write(); }

}  // namespace ciplan::ecosystems
