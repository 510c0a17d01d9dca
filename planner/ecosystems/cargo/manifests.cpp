#include <algorithm>

#include "ecosystems/cargo/cargo.h"
#include "ecosystems/document.h"
#include "ecosystems/lookup.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

Requirement read_crate(const Document& document, const Value& entry, std::string_view directory, Purpose purpose) {
  Requirement requirement{entry.key, purpose, document.file().name, entry.key_place};
  if (entry.kind == Value::Kind::string) return requirement;
  for (const Value& field : document.table(entry)) {
    if (field.key == "path") requirement.path = local_path(directory, document.text(field));
    if (field.key == "workspace") requirement.in_workspace = field.is_true();
  }
  if (requirement.in_workspace) requirement.inherits = entry.key;
  // What is inherited goes by its key in the workspace's table.
  if (const Value* renamed = entry.find("package"); renamed != nullptr && !requirement.in_workspace) {
    requirement.name = document.text(*renamed);
  }
  return requirement;
}

// Cargo builds a crate once, with every feature that any crate in the build asks of it.
void add_features(const Value& entry, const Requirement& crate, Manifest& manifest) {
  for (const Value& feature : entry["features"].items) manifest.unified_requests.push_back({crate.name, feature.text});
  const Value& defaults = entry[entry.find("default_features") != nullptr ? "default_features" : "default-features"];
  if (defaults.is_null() ? !crate.in_workspace : defaults.is_true())
    manifest.unified_requests.push_back({crate.name, "default"});
}

// A crate's own feature may turn on one of a dependency's: "serde/rc", or "serde?/rc".
void add_forwarded_features(const Value& features, Manifest& manifest) {
  for (const Value& feature : features.items) {
    for (const Value& enabled : feature.items) {
      const size_t slash = enabled.text.find('/');
      if (slash == std::string::npos) continue;
      manifest.unified_requests.push_back({enabled.text.substr(0, enabled.text.find_first_of("?/")),
                                           concat(feature.key, enabled.text.substr(slash)), true});
    }
  }
}

void read_crate_tables(const Document& document, const Value& parent, Manifest& manifest) {
  for (const Value& section : document.table(parent)) {
    const std::string key = replace_all(section.key, "_", "-");  // Editions before 2024 take either.
    if (key != "dependencies" && key != "build-dependencies" && key != "dev-dependencies") continue;
    const Purpose purpose = key == "dev-dependencies" ? Purpose::test : Purpose::build;
    for (const Value& entry : document.table(section)) {
      manifest.requirements.push_back(read_crate(document, entry, manifest.directory, purpose));
      add_features(entry, manifest.requirements.back(), manifest);
    }
  }
}

void read_crate_patches(const Document& document, std::string_view directory, Manifest& manifest) {
  const auto redirect = [&](const Value& table) {
    for (const Value& entry : document.table(table)) {
      const Requirement patch = read_crate(document, entry, directory, Purpose::build);
      // A key of [replace] is NAME:VERSION or NAME@VERSION.
      if (patch.path) manifest.redirects.emplace(patch.name.substr(0, patch.name.find_first_of(":@")), patch);
    }
  };
  for (const Value& registry : document.table(document["patch"])) redirect(registry);
  redirect(document["replace"]);
}

// The patches in one of Cargo's settings files, and in the files that it includes.
void read_cargo_settings(const Tree& tree, const std::string& first, Manifest& manifest) {
  std::vector<std::string> paths = {first};
  for (size_t next = 0; next < paths.size(); ++next) {
    if (!tree.has(paths[next])) continue;
    const Document settings(tree, paths[next]);
    read_crate_patches(settings, parent_directory(parent_directory(paths[next])), manifest);
    for (const Value& item : settings["include"].items) {
      const auto path = local_path(parent_directory(paths[next]), item.is_mapping() ? item["path"].text : item.text);
      if (path && std::ranges::count(paths, *path) == 0) paths.push_back(*path);
    }
  }
}

void read_cargo_workspace(const Document& document, const Value& table, Manifest& manifest) {
  if (const Value& version = table["package"]["version"]; version.kind == Value::Kind::string)
    manifest.workspace_version = {version.text, manifest.path, version.key_place};
  Workspace& workspace = manifest.workspace.emplace();
  workspace.takes_all_below = true;
  document.read_members(table["members"], manifest.directory, workspace);
  for (const Value& excluded : document.list(table["exclude"])) {
    const std::string directory = replace_all(document.text(excluded), "\\", "/");
    if (directory.find_first_of("*?[]{}") == std::string::npos)
      workspace.exclude(manifest.directory, directory + "/**");
  }
  for (const Value& entry : document.table(table["dependencies"])) {
    Requirement crate = read_crate(document, entry, manifest.directory, Purpose::build);
    crate.as_written = digest_value(entry);
    add_features(entry, crate, manifest);
    manifest.inheritable.emplace(entry.key, std::move(crate));
  }
}

void add_crate_target(const Value& path, Purpose purpose, Manifest& manifest) {
  const std::optional<std::string> local =
      path.kind == Value::Kind::string ? local_path(manifest.directory, path.text) : std::nullopt;
  if (!local) return;
  if (purpose == Purpose::build) manifest.entry_points.push_back(*local);
  // Its modules lie beside it.
  const std::string_view folder = parent_directory(*local);
  add_outside_path(
      manifest, "", is_within(manifest.directory, folder) ? std::string_view(*local) : folder,
      {.name = "", .purpose = purpose, .file = manifest.path, .place = path.place, .form = Requirement::Form::files});
}

}  // namespace

void read_cargo(const Tree& tree, Manifest& manifest) {
  manifest.is_package = true;
  const Document document(tree, manifest.path);
  const Value& package = document["package"];
  if (package.is_null() && document["workspace"].is_null()) {
    document.reject(document.top(), "there is neither a [package] nor a [workspace]");
  }
  if (package.is_null()) manifest.is_package = false;
  const Value& version = package["version"];
  if (version.kind == Value::Kind::string)
    manifest.versions.push_back({version.text, manifest.path, version.key_place});
  manifest.inherits_version = version["workspace"].is_true();
  manifest.name = document.text(package["name"]);
  if (const Value* named = package.find("workspace")) {
    manifest.workspace_directory = local_path(manifest.directory, document.text(*named));
  }
  if (const Value* table = document.top().find("workspace")) read_cargo_workspace(document, *table, manifest);

  read_crate_tables(document, document.top(), manifest);
  for (const Value& target : document.table(document["target"])) read_crate_tables(document, target, manifest);
  add_forwarded_features(document["features"], manifest);
  manifest.links_program = !document["bin"].is_null() || tree.has(join_path(manifest.directory, "src/main.rs")) ||
                           tree.has_folder(join_path(manifest.directory, "src/bin"));
  add_crate_target(package["build"], Purpose::build, manifest);
  add_crate_target(document["lib"]["path"], Purpose::build, manifest);
  for (const Value& binary : document.list(document["bin"])) add_crate_target(binary["path"], Purpose::build, manifest);

  for (const std::string_view kind : {"test", "bench", "example"}) {
    for (const Value& target : document.list(document[kind])) add_crate_target(target["path"], Purpose::test, manifest);
  }

  for (const std::string& path : find_all_above(tree, manifest.directory, {".cargo/config", ".cargo/config.toml"}))
    read_cargo_settings(tree, path, manifest);
  read_crate_patches(document, manifest.directory, manifest);
}

}  // namespace ciplan::ecosystems
