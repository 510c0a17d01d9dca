// Nx projects that have only a project.json. They are members of the workspace beside nx.json, which installs for all.
#include <algorithm>

#include "ecosystems/document.h"
#include "ecosystems/lookup.h"
#include "ecosystems/mentions.h"
#include "ecosystems/npm/npm.h"
#include "support/paths.h"

namespace ciplan::ecosystems {
namespace {

bool is_nx_project_file(std::string_view path) { return file_name(path) == "project.json"; }

// Other tools have files of that name too.
std::optional<std::string_view> nx_root_above(const Tree& tree, std::string_view path) {
  const ListedFile* settings = path.empty() ? nullptr : find_file_above(tree, parent_directory(path), "nx.json");
  return settings == nullptr ? std::nullopt : std::optional(parent_directory(settings->path));
}

bool nx_wants(const Tree& tree, std::string_view path) {
  return is_nx_project_file(path) && nx_root_above(tree, parent_directory(path));
}

void read_nx_project(const Tree& tree, Manifest& manifest) {
  manifest.is_package = true;
  manifest.workspace_directory = nx_root_above(tree, manifest.directory);
  const Document project(tree, manifest.path);
  manifest.name = project["name"].is_null() ? file_name(manifest.directory) : project.text(project["name"]);
  add_tsconfig_paths(tree, manifest);
  if (!tree.has(join_path(*manifest.workspace_directory, "package.json"))) {
    note_unknown_requirements(
        manifest, Purpose::build,
        {"there is no package.json beside nx.json, so this project's imports are not followed", "", manifest.path});
  }
}

// The paths in a project's targets start at the root of the workspace.
References nx_references(const SourceFile& file) {
  if (!is_nx_project_file(file.name)) return npm_references(file);
  References references;
  for (const JsonString& string : json_strings(file)) {
    if (string.key == "outputs" || string.key == "outputPath" || string.key == "$schema") continue;
    add_paths_in_words(string.text, string.offset, Wording::code, Reference::Start::above, references);
    add_paths_in_words(string.text, string.offset, Wording::settings, Reference::Start::file_or_root, references);
  }
  return references;
}

}  // namespace

void add_nx_members(const Tree& tree, Manifest& root) {
  if (!tree.has(join_path(root.directory, "nx.json"))) return;
  for (const ListedFile& file : tree.below(root.directory)) {
    if (!nx_wants(tree, file.path) || parent_directory(file.path) == root.directory) continue;
    if (!root.workspace) root.workspace.emplace();
    root.workspace->include(parent_directory(file.path), ".");
  }
}

Ecosystem nx_ecosystem() {
  return {.name = "nx",
          .wants_as_fallback = nx_wants,
          .read = read_nx_project,
          .installed_by = "npm",
          .source_suffixes = {script_suffixes.begin(), script_suffixes.end()},
          .searches = [](std::string_view path) { return is_nx_project_file(path) || npm_searches(path); },
          .references = nx_references,
          .tools = npm_tools,
          .commands = npm_commands};
}

}  // namespace ciplan::ecosystems
