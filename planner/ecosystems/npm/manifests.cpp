#include <algorithm>
#include <array>

#include "ecosystems/document.h"
#include "ecosystems/npm/npm.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// All are `build`: compilers and bundlers read any of them.
constexpr std::array<std::string_view, 4> npm_sections = {"dependencies", "devDependencies", "peerDependencies",
                                                          "optionalDependencies"};

constexpr std::array<std::string_view, 12> site_generators = {
    "@11ty/eleventy", "@docusaurus/core", "astro",     "docsify-cli", "gatsby", "next", "nextra", "nuxt",
    "hexo",           "rspress",          "vitepress", "vuepress"};

// "@scope/name" from "@scope/name@^1".
std::string without_npm_range(std::string_view alias) { return std::string(alias.substr(0, alias.find('@', 1))); }

void read_npm_specifier(std::string_view specifier, std::string_view directory, Requirement& requirement) {
  const size_t colon = specifier.find(':');
  const std::string_view protocol = specifier.substr(0, colon == std::string_view::npos ? 0 : colon);
  const std::string_view rest = specifier.substr(colon + 1);
  requirement.in_workspace = protocol == "workspace";
  if (protocol == "file" || protocol == "link" || protocol == "portal" ||
      ((protocol.empty() || requirement.in_workspace) && is_relative_path(rest))) {
    requirement.path = local_path(directory, rest);
    return;
  }
  // Yarn also writes a plain range after `npm:`.
  const bool is_range = rest.find_first_of("^~*<>=") == 0 || is_digits(rest.substr(0, rest.find('.')));
  const bool is_alias =
      protocol == "npm" ? !is_range : requirement.in_workspace && rest.find('@', 1) != std::string_view::npos;
  if (is_alias) requirement.name = without_npm_range(rest);
}

void collect_npm_entry_points(const Value& value, Manifest& manifest) {
  for (const Value& item : value.items) collect_npm_entry_points(item, manifest);
  if (value.kind != Value::Kind::string) return;
  if (const auto path = local_path(manifest.directory, value.text)) manifest.entry_points.push_back(*path);
}

void read_npm_workspace(const Document& document, const Value& patterns, Manifest& manifest) {
  if (patterns.is_null()) return;
  if (!manifest.workspace) manifest.workspace.emplace();
  document.read_members(patterns, manifest.directory, *manifest.workspace);
}

void read_npm_package(const Document& document, Manifest& manifest) {
  manifest.name = document.text(document["name"]);
  for (const Value& section : document.top().items) {
    if (std::ranges::find(npm_sections, section.key) == npm_sections.end()) continue;
    for (const Value& entry : document.table(section)) {
      Requirement requirement{entry.key, Purpose::build, manifest.path, entry.key_place};
      if (!entry.is_scalar() && !entry.is_null())
        document.reject(entry, concat(in_quotes(entry.key), " must be a string"));
      read_npm_specifier(trim(entry.text), manifest.directory, requirement);
      manifest.builds_site |= std::ranges::find(site_generators, requirement.name) != site_generators.end();
      manifest.requirements.push_back(std::move(requirement));
    }
  }
  for (const std::string_view key : {"main", "module", "types", "bin", "exports"}) {
    collect_npm_entry_points(document[key], manifest);
  }
  const Value& workspaces = document["workspaces"];
  read_npm_workspace(document, workspaces.is_mapping() ? workspaces["packages"] : workspaces, manifest);
  // A file such as {"type": "module"} only tells Node how to load the directory.
  if (manifest.name.empty() && manifest.requirements.empty() && document["scripts"].is_null()) {
    manifest.is_package = false;
  }
}

}  // namespace

void read_npm(const SourceTree& tree, Manifest& manifest) {
  if (file_name(manifest.path).starts_with("package.")) {
    manifest.is_package = true;
    read_npm_package(Document(tree, manifest.path), manifest);
  }
  for (const std::string_view name : {"pnpm-workspace.yaml", "lerna.json"}) {
    const std::string path = join_path(manifest.directory, name);
    if (!tree.has(path)) continue;
    const Document document(tree, path);
    read_npm_workspace(document, document["packages"], manifest);
  }
  if (manifest.workspace && manifest.is_package) {
    manifest.only_with_code =
        "{index.*,{src,lib,app,pages,test,tests}/**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}}";
  }
}

}  // namespace ciplan::ecosystems
