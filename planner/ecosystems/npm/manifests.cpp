#include <algorithm>
#include <array>

#include "ecosystems/document.h"
#include "ecosystems/mentions.h"
#include "ecosystems/npm/npm.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

constexpr std::array<std::string_view, 12> site_generators = {
    "@11ty/eleventy", "@docusaurus/core", "astro",     "docsify-cli", "gatsby", "next", "nextra", "nuxt",
    "hexo",           "rspress",          "vitepress", "vuepress"};

// The package that an override is for: "b" of pnpm's "a@1>b@>2" and of Yarn's "**/a/b@^2".
std::string overridden_name(std::string_view key) {
  for (size_t at = key.find('>', 1); at != std::string_view::npos; at = key.find('>', at + 1)) {
    if (std::string_view("@ |").find(key[at - 1]) != std::string_view::npos) continue;
    key.remove_prefix(at + 1);
    at = 0;
  }
  const std::string_view scope = file_name(parent_directory(key));
  return without_npm_range(scope.starts_with('@') ? join_path(scope, file_name(key)) : std::string(file_name(key)));
}

// Whether a resolution holds only below some package, as "a/b" does. yarn.lock keeps no trace of that.
bool names_dependent(std::string_view key) {
  if (key.starts_with("**/")) key.remove_prefix(3);
  return std::ranges::count(key, '/') > (key.starts_with('@') ? 1 : 0);
}

class NpmReader {
 public:
  NpmReader(const Tree& tree, Manifest& manifest) : tree_(tree), manifest_(manifest) {}

  void read() {
    choose_main_file(tree_, {"package.json", "package.yaml", "pnpm-workspace.yaml", "lerna.json"}, manifest_);
    if (file_name(manifest_.path).starts_with("package.")) {
      manifest_.is_package = true;
      read_package(Document(tree_, manifest_.path));
    }
    if (const auto lerna = read_beside("lerna.json")) read_members(*lerna, (*lerna)["packages"], false);
    if (const auto pnpm = read_beside("pnpm-workspace.yaml")) {
      read_members(*pnpm, (*pnpm)["packages"], true);
      read_catalogs(*pnpm, pnpm->top());
      read_overrides(*pnpm, (*pnpm)["overrides"]);
    }
    add_nx_members(tree_, manifest_);
    if (manifest_.workspace) {
      if (const auto yarn = read_beside(".yarnrc.yml")) read_catalogs(*yarn, yarn->top());
      add_base_aliases(tree_, manifest_);
    }
    add_redirects();
    if (!manifest_.is_package) return;
    if (manifest_.workspace) {
      manifest_.only_with_code =
          "{index.*,{src,lib,app,pages,test,tests}/**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}}";
    } else {
      add_tsconfig_paths(tree_, manifest_);
    }
  }

 private:
  [[nodiscard]] std::optional<Document> read_beside(std::string_view name) const {
    const std::string path = join_path(manifest_.directory, name);
    if (!tree_.has(path)) return std::nullopt;
    // Settings files are often left with nothing but comments.
    if (name.starts_with('.') && tree_.read(path).text.find("catalog") == std::string::npos) return std::nullopt;
    return Document(tree_, path);
  }

  // Yarn writes a member's path from the root of the workspace.
  [[nodiscard]] std::optional<std::string> find_member(std::string_view path) const {
    for (std::string_view root = manifest_.directory;; root = parent_directory(root)) {
      std::optional<std::string> member = local_path(root, path);
      if (member && tree_.has(join_path(*member, "package.json"))) return member;
      if (root.empty()) return std::nullopt;
    }
  }

  [[nodiscard]] Requirement read_entry(const Document& document, const Value& entry, std::string name) const {
    if (!entry.is_scalar() && !entry.is_null())
      document.reject(entry, concat(in_quotes(entry.key), " must be a string"));
    Requirement requirement{std::move(name), Purpose::build, document.file().name, entry.key_place};
    const std::string_view specifier = trim(entry.text);
    requirement.descriptor = concat(entry.key, '@', specifier);
    const size_t colon = specifier.find(':');
    const std::string_view protocol = specifier.substr(0, colon == std::string_view::npos ? 0 : colon);
    const std::string_view rest = specifier.substr(colon + 1);
    requirement.in_workspace = protocol == "workspace";
    // Yarn also writes a plain range after `npm:`.
    const bool is_range = rest.find_first_of("^~*<>=") == 0 || is_digits(rest.substr(0, rest.find('.')));
    const size_t at_sign = rest.find('@', 1);
    const bool has_path_protocol = protocol == "file" || protocol == "link" || protocol == "portal";
    const bool is_bare_path = (protocol.empty() || requirement.in_workspace) && is_relative_path(rest);
    // Such an entry installs another package under its key: "npm:other@1" or "workspace:other@*".
    const bool is_npm_alias = protocol == "npm" && !is_range;
    const bool is_workspace_alias =
        requirement.in_workspace && at_sign != std::string_view::npos && rest[at_sign - 1] != '/';
    if (has_path_protocol || is_bare_path) {
      requirement.path = local_path(manifest_.directory, rest);
    } else if (protocol == "catalog") {
      requirement.inherits = concat(rest.empty() ? "default" : rest, ':', requirement.name);
    } else if (is_npm_alias || is_workspace_alias) {
      requirement.name = without_npm_range(rest);
    } else if (requirement.in_workspace && !is_range && !rest.empty()) {
      requirement.path = find_member(rest);
    }
    return requirement;
  }

  void read_package(const Document& document) {
    if (const Value& version = document["version"]; version.is_scalar())
      manifest_.versions.push_back({version.text, manifest_.path, version.key_place});
    manifest_.name = document.text(document["name"]);
    for (const Value& section : document.top().items) {
      if (std::ranges::find(npm_sections, section.key) == npm_sections.end()) continue;
      for (const Value& entry : document.table(section)) {
        Requirement& added = manifest_.requirements.emplace_back(read_entry(document, entry, entry.key));
        added.is_for_development = section.key == "devDependencies";
        // With the generator as a peer, it is a plug-in for sites.
        manifest_.builds_site |=
            std::ranges::count(site_generators, added.name) != 0 && document["peerDependencies"][entry.key].is_null();
      }
    }
    // A file such as {"type": "module"} only tells Node how to load the directory.
    manifest_.is_package = !manifest_.name.empty() || !manifest_.requirements.empty() || !document["scripts"].is_null();
    for (const std::string_view key : {"main", "module", "types", "bin", "exports"}) read_entry_points(document[key]);
    read_programs(document["bin"]);
    read_shipped(document["files"]);
    manifest_.scripts = read_npm_scripts(document["scripts"]);
    const Value& workspaces = document["workspaces"];
    read_members(document, workspaces.is_mapping() ? workspaces["packages"] : workspaces, false);
    read_catalogs(document, workspaces);
    read_catalogs(document, document.top());
    for (const Value* table : {&document["overrides"], &document["resolutions"], &document["pnpm"]["overrides"]}) {
      read_overrides(document, *table);
    }
    manifest_.has_ambiguous_lockfile = tree_.has(join_path(manifest_.directory, "yarn.lock")) &&
                                       std::ranges::any_of(document["resolutions"].items, names_dependent, &Value::key);
  }

  void read_programs(const Value& bin) {
    if (bin.is_scalar()) manifest_.programs.emplace_back(file_name(manifest_.name));
    for (const Value& program : bin.items) manifest_.programs.push_back(program.key);
  }

  void read_shipped(const Value& patterns) {
    for (const Value& pattern : patterns.items) {
      if (pattern.text.empty() || pattern.text.starts_with('!')) continue;
      const std::string path = with_wildcards(std::string_view(pattern.text).substr(pattern.text[0] == '/' ? 1 : 0));
      if (path.starts_with("README") || path.starts_with("CHANGELOG")) {
        manifest_.readmes.push_back(join_path(manifest_.directory, path));
      } else {
        manifest_.shipped.push_back({.kind = Reference::Kind::mention,
                                     .target = path,
                                     .start = Reference::Start::root,
                                     .place = pattern.place});
      }
    }
  }

  void read_entry_points(const Value& value) {
    for (const Value& item : value.items) read_entry_points(item);
    if (value.kind != Value::Kind::string) return;
    if (const auto path = local_path(manifest_.directory, value.text)) manifest_.entry_points.push_back(*path);
    add_outside_path(manifest_, manifest_.directory, value.text,
                     {.name = "", .file = manifest_.path, .place = value.place, .form = Requirement::Form::code});
  }

  // npm and Yarn let a later pattern take back what an earlier one excluded. pnpm does not.
  void read_members(const Document& document, const Value& patterns, bool exclusions_win) {
    if (patterns.is_null()) return;
    if (!manifest_.workspace) manifest_.workspace.emplace();
    Value plain{.kind = Value::Kind::list};
    for (const Value& pattern : document.list(patterns)) {
      for (std::string& text : without_extglobs(document.text(pattern))) {
        plain.items.push_back({.kind = Value::Kind::string, .text = std::move(text), .place = pattern.place});
      }
    }
    if (exclusions_win)
      std::ranges::stable_partition(plain.items, [](const Value& item) { return !item.text.starts_with('!'); });
    document.read_members(plain, manifest_.directory, *manifest_.workspace);
  }

  // `@(a|b)` and a `!(a|b)` that is a whole name have equals among our globs. For the others, more is taken.
  static std::vector<std::string> without_extglobs(const std::string& pattern) {
    const size_t open = pattern.find('(');
    const size_t close = pattern.find(')', open);
    if (open == 0 || close == std::string::npos ||
        std::string_view("@!?*+").find(pattern[open - 1]) == std::string_view::npos)
      return {pattern};
    const std::string before = pattern.substr(0, open - 1);
    const std::string after = pattern.substr(close + 1);
    const std::string choices =
        concat(before, '{', replace_all(pattern.substr(open + 1, close - open - 1), "|", ","), '}', after);
    if (pattern[open - 1] == '@') return without_extglobs(choices);
    if (before.starts_with('!')) return {};
    std::vector<std::string> patterns = without_extglobs(concat(before, '*', after));
    const bool is_whole_name = (before.empty() || before.ends_with('/')) && (after.empty() || after.starts_with('/'));
    if (pattern[open - 1] == '!' && is_whole_name) patterns.push_back('!' + choices);
    return patterns;
  }

  void read_catalogs(const Document& document, const Value& parent) {
    const auto add = [&](std::string_view name, const Value& catalog) {
      if (!catalog.is_mapping()) return;
      for (const Value& entry : catalog.items) {
        if (!entry.is_scalar()) continue;
        Requirement requirement = read_entry(document, entry, entry.key);
        requirement.as_written = digest_value(entry);
        manifest_.inheritable.emplace(concat(name, ':', entry.key), std::move(requirement));
      }
    };
    add("default", parent["catalog"]);
    for (const Value& catalog : parent["catalogs"].items) add(catalog.key, catalog);
  }

  // npm nests them under the packages that they hold for, where "." is that package itself.
  void read_overrides(const Document& document, const Value& table) {
    for (const Value& entry : table.items) {
      read_overrides(document, entry);
      if (!entry.is_scalar()) continue;
      const Value* specifier = &entry;
      for (const std::string_view section : npm_sections) {
        const Value* meant = entry.text.starts_with('$') ? document[section].find(entry.text.substr(1)) : nullptr;
        if (meant != nullptr) specifier = meant;
      }
      const std::string name = overridden_name(entry.key == "." ? table.key : entry.key);
      overrides_.emplace_back(name, read_entry(document, *specifier, name));
    }
  }

  void add_redirects() {
    for (auto& [name, target] : overrides_) {
      const auto listed = manifest_.inheritable.find(target.inherits);
      if (listed != manifest_.inheritable.end()) target = listed->second;
      if (target.name == name && !target.path && !target.in_workspace) continue;
      // An override may hold only for some ranges or dependents, so the name itself still counts.
      if (!manifest_.redirects.contains(name)) manifest_.redirects.emplace(name, Requirement{name});
      manifest_.redirects.emplace(name, std::move(target));
    }
  }

  const Tree& tree_;
  Manifest& manifest_;
  std::vector<std::pair<std::string, Requirement>> overrides_;
};

}  // namespace

void read_npm(const Tree& tree, Manifest& manifest) { NpmReader(tree, manifest).read(); }

}  // namespace ciplan::ecosystems
