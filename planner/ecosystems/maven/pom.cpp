// Plugins take coordinates and paths under keys of their own, and there are too many plugins to know. So every element
// of the build is searched for what looks like either, and what it finds is only `likely`.
#include "ecosystems/maven/pom.h"

#include <algorithm>

#include "ecosystems/document.h"
#include "ecosystems/mentions.h"
#include "formats/xml.h"
#include "support/text.h"

namespace ciplan::ecosystems::maven {
namespace {

bool is_named(const Value& element, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, element.key) != 0;
}

// Maven 4 can leave out the group.
std::string coordinates_of(const Value& element) {
  const std::string& group = element["groupId"].text;
  const std::string_view absent = element.key == "plugin" ? "org.apache.maven.plugins" : "*";
  return concat(group.empty() ? absent : group, ':', element["artifactId"].text);
}

bool is_import(const Value& dependency) { return dependency["scope"].text == "import"; }

// Gathers the coordinates and the paths in an element, whichever plugin they are for.
class Gatherer {
 public:
  explicit Gatherer(Pom& pom) : pom_(pom) {}

  void gather(const Value& element, Purpose purpose = Purpose::build, bool is_inherited = true) {
    const std::string key = lowercase(element.key);
    if (key.starts_with("exclu") || key.starts_with("output") || key.starts_with("@xmlns") ||
        is_named(element, {"groupId", "artifactId", "version", "id", "phase", "goals", "description", "targetPath"}))
      return;
    if (is_named(element, {"testResources", "testSourceDirectory"})) purpose = Purpose::test;
    is_inherited &= element["inherited"].text != "false";
    pom_.takes_whole_reactor |= element.key == "moduleSet";
    if (element.find("artifactId") != nullptr) add_artifact(element).is_inherited = is_inherited;
    Mention mention = {
        "", element.place, purpose, Certainty::likely, key.find("descriptor") != std::string::npos, is_inherited};
    if (key.ends_with("sourcedirectory") && !mention.is_descriptor) mention.certainty = Certainty::certain;
    add_words(element.text, mention);
    const bool is_file_set = element.find("directory") != nullptr && element.key != "build";
    if (is_file_set) add_file_set(element, mention);
    for (const Value& item : element.items) {
      if (!is_file_set || !is_named(item, {"directory", "includes"})) gather(item, purpose, is_inherited);
    }
  }

  Artifact& add_artifact(const Value& element) {
    const bool takes_tests =
        element["type"].text == "test-jar" || element["classifier"].text.find("test") != std::string::npos;
    pom_.artifacts.push_back({.name = coordinates_of(element), .place = element.place, .takes_tests = takes_tests});
    return pom_.artifacts.back();
  }

 private:
  void add_words(std::string_view text, Mention mention) {
    const bool is_path = mention.certainty == Certainty::certain;
    for (const std::string_view word : is_path ? std::vector{text} : command_words(text)) {
      if (word.find("://") != std::string_view::npos) continue;
      const std::vector<std::string_view> parts = split(word, ':');
      if (parts.size() > 1 && word.find('/') == std::string_view::npos) {
        const bool takes_tests = parts.size() > 2 && word.find(":test") != std::string_view::npos;
        pom_.artifacts.push_back(
            {concat(parts[0], ':', parts[1]), mention.place, Purpose::build, false, takes_tests, mention.is_inherited});
        continue;
      }
      // A path may follow a scheme such as `filesystem:`.
      mention.text = parts.back();
      if (is_path || mention.is_descriptor || word.find_first_of("/\\.$") != std::string_view::npos)
        pom_.mentions.push_back(mention);
    }
  }

  void add_file_set(const Value& element, Mention mention) {
    const Value& directory = element["directory"];
    mention.place = directory.place;
    mention.certainty = Certainty::certain;
    mention.text = directory.text;
    if (element["includes"].items.empty()) pom_.mentions.push_back(mention);
    for (const Value& include : element["includes"].items) {
      mention.text = concat(directory.text.empty() ? "." : directory.text, '/', include.text);
      pom_.mentions.push_back(mention);
    }
  }

  Pom& pom_;
};

// The project, or one of its profiles. Any profile may be active.
void read_section(const Value& section, Pom& pom) {
  Gatherer gatherer(pom);
  for (const std::string_view list : {"modules", "subprojects"}) {
    for (const Value& module : section[list].items) pom.modules.push_back(module.text);
  }
  for (const Value& dependency : section["dependencies"].items) {
    if (!dependency.is_mapping()) continue;
    Artifact& artifact = gatherer.add_artifact(dependency);
    artifact.is_dependency = true;
    if (dependency["scope"].text == "test") artifact.purpose = Purpose::test;
    gatherer.gather(dependency["systemPath"]);
  }
  for (const Value& dependency : section["dependencyManagement"]["dependencies"].items) {
    if (is_import(dependency)) gatherer.add_artifact(dependency);
  }
  for (const std::string_view part : {"build", "reporting", "properties"}) gatherer.gather(section[part]);
}

void add_used_properties(const Value& element, const Value* left_out, std::set<std::string>& names) {
  if (&element == left_out) return;
  const std::string& text = element.text;
  for (size_t at = text.find("${"); at != std::string::npos; at = text.find("${", at)) {
    const size_t end = std::min(text.find('}', at), text.size());
    names.insert(text.substr(at + 2, end - at - 2));
    at = end;
  }
  for (const Value& item : element.items) add_used_properties(item, left_out, names);
}

void read_managed_versions(const Value& project, Pom& pom) {
  const Value& entries = project["dependencyManagement"]["dependencies"];
  add_used_properties(project, &entries, pom.used_properties);
  for (const Value& entry : entries.items) {
    const std::string& version = entry["version"].text;
    const auto names_it = [](const Value& item) {
      return is_named(item, {"groupId", "artifactId", "version", "type", "classifier"});
    };
    const bool has_own_version = (version == "${project.version}" || (pom.version && version == pom.version->text)) &&
                                 std::ranges::all_of(entry.items, names_it);
    const bool is_for_all = is_import(entry) || has_own_version;
    add_used_properties(entry, nullptr, is_for_all ? pom.used_properties : pom.version_properties);
    if (!is_import(entry)) pom.managed.push_back({coordinates_of(entry), digest_value(entry), has_own_version});
  }
  std::erase_if(pom.version_properties, [&](const std::string& name) { return pom.used_properties.contains(name); });
  Sha256 hash;
  for (const auto& [name, value] : pom.properties) {
    if (pom.version_properties.contains(name)) hash.text(name).text(value);
  }
  pom.of_version_properties = hash.digest();
  pom.of_common_parts = digest_value(project, [&](const std::vector<std::string_view>& keys, const Value& value) {
    if (keys[0] == "properties") return keys.size() == 2 && pom.version_properties.contains(value.key);
    if (keys[0] == "dependencyManagement") return keys.size() == 3 && !is_import(value);
    return is_named(value, {"modules", "subprojects"}) && keys.size() == (keys[0] == "profiles" ? 3U : 1U);
  });
}

}  // namespace

Pom parse_pom(const SourceFile& file) {
  const Value project = parse_xml(file);
  if (project.key != "project" || project["artifactId"].text.empty())
    throw Error(Exit::bad_input, {problem_at(file, project.place, "a POM must be a <project> with an <artifactId>")});
  const Value& parent = project["parent"];
  const auto inherited = [&](std::string_view key) -> const Value& {
    return project[key].text.empty() ? parent[key] : project[key];
  };
  Pom pom = {inherited("groupId").text, project["artifactId"].text};
  if (const Value& version = inherited("version"); !version.text.empty())
    pom.version = {version.text, file.name, version.place};
  pom.is_only_a_pom = project["packaging"].text == "pom" || project["packaging"].text == "bom";
  if (!parent.is_null()) {
    pom.parent = {parent["artifactId"].text.empty() ? "" : coordinates_of(parent),
                  parent["relativePath"].is_null() ? ".." : parent["relativePath"].text};
  }
  for (const Value& property : project["properties"].items) pom.properties[property.key] = property.text;
  read_section(project, pom);
  const std::set<std::string> always_listed(pom.modules.begin(), pom.modules.end());
  for (const Value& profile : project["profiles"].items) {
    const size_t earlier = pom.modules.size();
    read_section(profile, pom);
    for (const std::string& module : std::span(pom.modules).subspan(earlier)) {
      if (!always_listed.contains(module) && !profile["id"].text.empty())
        pom.profile_of_module.emplace(module, profile["id"].text);
    }
    for (const Value& property : profile["properties"].items) pom.set_by_profiles.insert(property.key);
  }
  read_managed_versions(project, pom);
  pom.of_whole = digest_value(project);
  return pom;
}

Pom parse_assembly(const SourceFile& file) {
  Pom pom;
  Gatherer(pom).gather(parse_xml(file));
  return pom;
}

}  // namespace ciplan::ecosystems::maven
