// A module is what its POM says together with those of its parents. A parent is no edge, since its other files are not
// inherited: its POM is among the `partial_inputs` of each child, with a digest of what that child takes.
//
// Maven applies a managed version to the dependencies of dependencies too, and no file lists those. So the version of
// a third party concerns every child that has any third party. Only a module of the reactor is followed by its name.
#include <algorithm>
#include <deque>
#include <utility>

#include "ecosystems/computed.h"
#include "ecosystems/lookup.h"
#include "ecosystems/maven/maven.h"
#include "ecosystems/maven/pom.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems::maven {
namespace {

constexpr size_t most_parents = 32;
constexpr size_t most_substitutions = 64;

// A parent's managed versions, as its children take them.
struct ManagedDigests {
  std::map<std::string, Sha256, std::less<>> of_modules;  // By artifact, since a child may have another group.
  Digest of_third_parties;
  Digest of_all;
};

struct Module {
  std::string path;
  std::shared_ptr<const Pom> pom = {};  // Null if it cannot be read.
  std::optional<Error> error = {};
  std::string name = {};
  Module* parent = nullptr;
  Module* reactor = nullptr;  // The outermost POM that lists it, or itself.
  std::vector<Module*> listed = {};
  bool is_listed = false;

  std::vector<Module*> dependents = {};
  std::set<std::string> dependencies = {};  // Their artifacts.
  bool has_third_party = false;
  std::optional<ManagedDigests> managed = {};

  [[nodiscard]] std::string_view directory() const { return parent_directory(path); }
};

// The module, and those of its parents that can be read.
std::vector<Module*> lineage_of(Module& module) {
  std::vector<Module*> lineage;
  for (Module* next = &module; next != nullptr && next->pom && lineage.size() < most_parents; next = next->parent) {
    if (std::ranges::count(lineage, next) != 0) break;
    lineage.push_back(next);
  }
  return lineage;
}

std::string_view artifact_in(std::string_view name) { return name.substr(name.find(':') + 1); }

// Fills in `${...}` as a module sees it.
class Properties {
 public:
  explicit Properties(Module& module, bool with_profiles = true)
      : lineage_(lineage_of(module)), with_profiles_(with_profiles) {}

  [[nodiscard]] std::string expand(std::string text) const {
    for (size_t count = 0, at = text.find("${"); at != std::string::npos; at = text.find("${", at), ++count) {
      const size_t end = std::min(text.find('}', at), text.size());
      const std::string value = count < most_substitutions ? value_of(text.substr(at + 2, end - at - 2)) : "*";
      text.replace(at, end + 1 - at, value.size() > Glob::max_length ? "*" : value);
      if (text.size() > Glob::max_length) return "*";
    }
    return text;
  }

 private:
  [[nodiscard]] std::string value_of(std::string_view name) const {
    for (const Module* module : lineage_) {
      if (with_profiles_ && module->pom->set_by_profiles.contains(name)) return "*";
      const auto found = module->pom->properties.find(name);
      if (found != module->pom->properties.end()) return found->second;
    }
    if (name.starts_with("project.") || name.starts_with("pom.")) name.remove_prefix(name.find('.') + 1);
    if (name.starts_with("build.")) return "${basedir}/target";
    const bool is_of_parent = name.starts_with("parent.") && lineage_.size() > 1;
    if (is_of_parent) name.remove_prefix(name.find('.') + 1);
    const Module& module = *lineage_[is_of_parent ? 1 : 0];
    if (name == "basedir") return from_top(module.directory());
    if (name == "artifactId") return module.pom->artifact;
    if (name != "groupId") return "*";
    const auto has_group = [](const Module* each) { return !each->pom->group.empty(); };
    const auto grouped = std::find_if(lineage_.begin() + (is_of_parent ? 1 : 0), lineage_.end(), has_group);
    return grouped == lineage_.end() ? "*" : (*grouped)->pom->group;
  }

  std::vector<Module*> lineage_;
  bool with_profiles_;
};

class ModuleReader {
 public:
  explicit ModuleReader(const Tree& tree) : tree_(tree) {}

  ManifestsByDirectory read() {
    for (const ListedFile& file : tree_.files()) {
      if (file_name(file.path) == "pom.xml" && !is_installed(file.path) && !is_in_sources(file.path)) load(file.path);
    }
    // A module or a parent may have a file of another name, so the list grows meanwhile.
    for (size_t next = 0; next < modules_.size();) follow_paths(modules_[next++]);
    find_reactors();
    index_names();
    for (Module& module : modules_) find_parent_by_name(module);
    index_names();  // A name may use the properties of a parent that was just found.
    for (Module& module : modules_) describe(module);
    spread_third_parties();
    for (Module& module : modules_) take_from_parents(module);
    return std::move(manifests_);
  }

 private:
  // Unless it is listed, such a POM is a template or a test of the module around it.
  [[nodiscard]] bool is_in_sources(std::string_view path) const {
    for (; !path.empty(); path = parent_directory(path)) {
      if (file_name(path) == "src" && tree_.has(join_path(parent_directory(path), "pom.xml"))) return true;
    }
    return false;
  }

  Module& load(const std::string& path) {
    const auto [known, is_new] = by_path_.try_emplace(path);
    if (!is_new) return *known->second;
    Module& module = modules_.emplace_back(Module{path});
    known->second = &module;
    try {
      module.pom = tree_.parsed(path, parse_pom);
    } catch (const Error& error) {
      module.error = error;
    }
    return module;
  }

  // The path may be that of the POM or of its folder.
  Module* load_at(const Module& from, std::string_view written) {
    std::optional<std::string> path = written.empty() ? std::nullopt : follow_path(from.directory(), written);
    if (path && !tree_.has(*path)) path = join_path(*path, "pom.xml");
    return path && tree_.has(*path) ? &load(*path) : nullptr;
  }

  void follow_paths(Module& module) {
    if (!module.pom) return;
    for (const std::string& written : module.pom->modules) {
      Module* listed = load_at(module, Properties(module, false).expand(written));
      if (listed == nullptr || listed == &module) continue;
      listed->is_listed = true;
      module.listed.push_back(listed);
    }
    const std::optional<Pom::Parent>& wanted = module.pom->parent;
    Module* parent = wanted ? load_at(module, wanted->relative_path) : nullptr;
    if (parent == nullptr || parent == &module) return;
    const auto fits = [&](const Pom& pom) {
      const Properties properties(*parent, false);
      return may_be_same(properties.expand(wanted->name),
                         properties.expand(concat(pom.group.empty() ? "*" : pom.group, ':', pom.artifact)));
    };
    if (!parent->pom || wanted->name.empty() || fits(*parent->pom)) module.parent = parent;
  }

  void find_reactors() {
    for (Module& root : modules_) {
      if (root.is_listed) continue;
      std::set<const Module*> seen;
      for (std::vector<Module*> waiting = {&root}; !waiting.empty();) {
        Module* module = waiting.back();
        waiting.pop_back();
        if (!seen.insert(module).second) continue;
        if (module->reactor == nullptr) module->reactor = &root;
        std::ranges::copy(module->listed, std::back_inserter(waiting));
      }
      if (root.listed.empty()) continue;
      std::optional<Workspace>& workspace = manifest_of(root).workspace;
      if (!workspace) workspace.emplace();
      for (const Module* member : seen) workspace->include("", member->directory());
    }
  }

  void index_names() {
    by_name_.clear();
    for (Module& module : modules_) {
      if (!module.pom) continue;
      module.name = Properties(module, false).expand("${project.groupId}:${project.artifactId}");
      by_name_[module.name].push_back(&module);
    }
  }

  // Those of the module's own reactor, or else all.
  std::vector<Module*> find_modules(const Module& from, const std::string& name) {
    std::vector<Module*> found;
    if (name.find('*') == std::string::npos) {
      if (const auto named = by_name_.find(name); named != by_name_.end()) found = named->second;
    } else {
      const auto [matches, is_new] = by_pattern_.try_emplace(name);
      for (auto named = by_name_.begin(); is_new && named != by_name_.end(); ++named) {
        if (may_be_same(name, named->first)) std::ranges::copy(named->second, std::back_inserter(matches->second));
      }
      return matches->second;
    }
    const auto is_elsewhere = [&](const Module* module) { return module->reactor != from.reactor; };
    if (!std::ranges::all_of(found, is_elsewhere)) std::erase_if(found, is_elsewhere);
    return found;
  }

  void find_parent_by_name(Module& module) {
    if (!module.pom || !module.pom->parent || module.parent != nullptr) return;
    const auto nearness = [&](const Module* other) {
      return std::ranges::mismatch(module.path, other->path).in1 - module.path.begin();
    };
    const std::vector<Module*> found = find_modules(module, module.pom->parent->name);
    if (!found.empty()) module.parent = std::ranges::max(found, {}, nearness);
  }

  Manifest& manifest_of(const Module& module) {
    const std::string directory(module.directory());
    return manifests_.try_emplace(directory, Manifest{nullptr, directory, module.path, true}).first->second;
  }

  void describe(Module& module) {
    Manifest& manifest = manifest_of(module);
    if (module.error) {
      note_error(manifest, *module.error);
      manifest.has_unknown_name = true;
      return;
    }
    if (manifest.path == module.path) {
      manifest.has_unknown_name = module.name.find('*') != std::string::npos;
      if (!manifest.has_unknown_name) manifest.name = module.name;
      if (artifact_in(module.name).find('*') == std::string::npos) manifest.short_name = artifact_in(module.name);
    }
    const std::optional<StatedVersion>& version = module.pom->version;
    if (version && version->text.find("${") == std::string::npos) manifest.versions.push_back(*version);
    const Properties properties(module);
    const std::vector<Module*> lineage = lineage_of(module);
    std::set<std::string> descriptors;
    for (const Module* each : lineage)
      add_contents(module, properties, *each->pom, each->path, each == &module, descriptors);
    for (const std::string_view settings : {".mvn", "lombok.config"}) add_settings_above(tree_, manifest, settings);

    const Module& eldest = *lineage.back();
    module.has_third_party |= eldest.pom->parent.has_value();
    if (eldest.parent == nullptr) return;
    // What it inherits is not known.
    manifest.unknown_requirements = Purpose::build;
    add_named_path(tree_, manifest, from_top("") + eldest.parent->path, {.name = "", .file = eldest.path});
  }

  void add_contents(Module& module, const Properties& properties, const Pom& pom, const std::string& file, bool is_own,
                    std::set<std::string>& descriptors) {
    Manifest& manifest = manifest_of(module);
    if (pom.takes_whole_reactor) manifest.unknown_requirements = Purpose::build;
    for (const Artifact& artifact : pom.artifacts) {
      if (is_own || artifact.is_inherited) add_artifact(module, artifact, properties.expand(artifact.name), file);
    }
    for (const Mention& mention : pom.mentions) {
      if (!is_own && !mention.is_inherited) continue;
      std::string text = properties.expand(mention.text);
      if (text.starts_with("/..")) text.erase(0, 1);
      Requirement use = {"", mention.purpose, file, mention.place};
      use.certainty = mention.certainty;
      const size_t first = manifest.requirements.size();
      add_named_path(tree_, manifest, text, use);
      // Many plugins also try a file from where Maven was started.
      if (manifest.requirements.size() == first && mention.text.find_first_of("*$") == std::string::npos) {
        const std::optional<std::string> above = find_above(tree_, module.directory(), text);
        if (above && tree_.has(*above)) add_named_path(tree_, manifest, from_top("") + *above, use);
      }
      if (mention.is_descriptor && manifest.requirements.size() > first)
        add_descriptors(module, properties, *manifest.requirements.back().path, descriptors);
    }
  }

  void add_descriptors(Module& module, const Properties& properties, std::string_view named,
                       std::set<std::string>& seen) {
    const ListedFile* single = tree_.find(named);
    for (const ListedFile& file : single != nullptr ? std::span(single, 1) : tree_.below(named)) {
      if (!file.path.ends_with(".xml") || !seen.insert(file.path).second) continue;
      try {
        add_contents(module, properties, *tree_.parsed(file, parse_assembly), file.path, true, seen);
      } catch (const Error& error) {
        note_error(manifest_of(module), error);
      }
    }
  }

  void add_artifact(Module& module, const Artifact& artifact, const std::string& name, const std::string& file) {
    // In a plugin's settings, this is a filter on the dependencies that the module has anyway.
    if (!artifact.is_dependency && artifact_in(name) == "*") return;
    std::vector<Requirement>& requirements = manifest_of(module).requirements;
    const std::vector<Module*> found = find_modules(module, name);
    const bool is_literal = name.find('*') == std::string::npos;
    if (artifact.is_dependency) module.has_third_party |= found.empty() || !is_literal;
    if (found.empty() && artifact.is_dependency) requirements.push_back({name, artifact.purpose, file, artifact.place});
    for (Module* other : found) {
      Requirement requirement = {other->name, artifact.purpose, file, artifact.place};
      requirement.certainty = is_literal ? Certainty::certain : Certainty::likely;
      // By its name, one outside the reactor is found only if it is no fixture.
      if (other->reactor == module.reactor) requirement.path = other->directory();
      requirements.push_back(requirement);
      if (artifact.is_dependency) {
        module.has_third_party |= other->reactor != module.reactor;
        module.dependencies.emplace(artifact_in(other->name));
        other->dependents.push_back(&module);
      }
      if (!artifact.takes_tests) continue;
      requirement.path = join_path(other->directory(), "src/test");
      requirement.form = Requirement::Form::code;
      requirement.certainty = Certainty::certain;
      requirements.push_back(std::move(requirement));
    }
  }

  void spread_third_parties() {
    std::vector<Module*> waiting;
    for (Module& module : modules_) {
      if (module.has_third_party || !module.pom) waiting.push_back(&module);
    }
    for (size_t next = 0; next < waiting.size(); ++next) {
      for (Module* dependent : waiting[next]->dependents) {
        if (!std::exchange(dependent->has_third_party, true)) waiting.push_back(dependent);
      }
    }
  }

  const ManagedDigests& managed_by(Module& parent) {
    if (parent.managed) return *parent.managed;
    ManagedDigests& digests = parent.managed.emplace();
    const Properties properties(parent);
    const auto is_in_reactor = [&](const Module* module) { return module->reactor == parent.reactor; };
    Sha256 third_parties;
    Sha256 all;
    for (const ManagedVersion& entry : parent.pom->managed) {
      const std::string name = properties.expand(entry.name);
      const bool is_module = entry.has_own_version && name.find('*') == std::string::npos &&
                             std::ranges::any_of(find_modules(parent, name), is_in_reactor);
      (is_module ? digests.of_modules[std::string(artifact_in(name))] : third_parties).bytes(entry.digest);
      all.bytes(entry.digest);
    }
    digests.of_third_parties = third_parties.bytes(parent.pom->of_version_properties).digest();
    digests.of_all = all.digest();
    return digests;
  }

  void take_from_parents(Module& module) {
    const std::vector<Module*> lineage = lineage_of(module);
    std::map<std::string, Digest>& files = manifest_of(module).partial_inputs;
    for (size_t at = 1; at < lineage.size(); ++at) {
      Module& parent = *lineage[at];
      const ManagedDigests& managed = managed_by(parent);
      const auto is_for_versions = [&](const std::string& name) {
        return parent.pom->version_properties.contains(name);
      };
      const auto uses_version_property = [&](const Module* other) {
        return other != &parent && std::ranges::any_of(other->pom->used_properties, is_for_versions);
      };
      Sha256 hash;
      hash.bytes(parent.pom->of_common_parts);
      // A POM passes them all on to whoever imports it.
      if (module.pom->is_only_a_pom) hash.bytes(managed.of_all);
      if (module.pom->is_only_a_pom || module.has_third_party || std::ranges::any_of(lineage, uses_version_property))
        hash.bytes(managed.of_third_parties);
      for (const std::string& artifact : module.dependencies) {
        const auto entry = managed.of_modules.find(artifact);
        if (entry != managed.of_modules.end()) hash.bytes(entry->second.digest());
      }
      Digest& digest = files[parent.path];
      digest = hash.bytes(digest).digest();
      manifest_of(parent).partial_inputs[parent.path] = parent.pom->of_whole;
    }
  }

  const Tree& tree_;
  std::deque<Module> modules_;  // They point to each other.
  std::map<std::string, Module*> by_path_;
  std::map<std::string, std::vector<Module*>> by_name_;
  std::map<std::string, std::vector<Module*>> by_pattern_;
  ManifestsByDirectory manifests_;
};

}  // namespace
}  // namespace ciplan::ecosystems::maven

namespace ciplan::ecosystems {

ManifestsByDirectory read_maven_modules(const Tree& tree) { return maven::ModuleReader(tree).read(); }

}  // namespace ciplan::ecosystems
