#include "advice/init/map_text.h"

#include <algorithm>
#include <cctype>

#include "formats/json.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr size_t map_width = 100;
constexpr size_t most_passed_over = 20;

constexpr std::string_view map_preface = R"(
# The map of this repository: ciplan reads it to decide what a change must build and test.
#   ciplan               what CI would do for this branch
#   ciplan explain PATH  what a change to PATH would select, and why
#   ciplan check         whether the map still agrees with the manifests
version: 1
)";

constexpr std::string_view readme_task = R"(
# The built-in build task, with one more input: a README that is packaged rebuilds its package.
tasks:
  build: {inputs: [source, readme, "build_deps:source"]}
)";

constexpr std::string_view packages_preface = R"(
# Each package owns the files below its root, and has the tasks build and test.
# A change to a dependency selects:
#   build    the build and the tests of its dependents (the kind of a plain list)
#   runtime  their tests
#   test     the tests of the package that names it, and none of that package's dependents
# Add what manifests cannot tell, such as generated code or a service that tests call.
)";

constexpr std::string_view discover_preface = R"(
# Packages, dependencies and lockfiles are read from each commit, with rules for tests, prose and CI files.
# Add what manifests cannot tell, such as generated code or a service that tests call:
#   packages: {app: {depends: [api], extra_paths: [schema/]}}
)";

constexpr std::string_view from_sources_preface = R"(
# What source files import, embed or mention. A plan does not read those, so `ciplan check` keeps watch.
)";

constexpr std::string_view rules_preface = R"(
# The first rule that matches a changed file decides. With none, the file is its package's source.
# `match` takes the whole path, `inside` the path below a root, `outside` a path that has no owner.
)";

constexpr std::string_view unowned_key = R"(
# Any other file runs everything. `ciplan check` lists such files, so that you can give them rules.
unowned: all
)";

std::string depends_text(const FirstMap& map, const FirstMap::Package& package) {
  const bool plain = std::ranges::all_of(package.depends, [](const auto& entry) {
    return entry.second.purpose == ecosystems::Purpose::build && entry.second.guess.empty();
  });
  std::vector<std::string> names;
  std::string mapping = "    depends:\n";
  for (const auto& [other, dependency] : package.depends) {
    names.push_back(map.packages[other].name);
    mapping += concat("      ", yaml_string(names.back()), ": ", name_of(dependency.purpose),
                      dependency.guess.empty() ? "" : concat("  # A guess: ", dependency.guess, '.'), '\n');
  }
  return plain ? yaml_list("    depends", names) : mapping;
}

std::string package_text(const FirstMap& map, const FirstMap::Package& package) {
  std::string out = concat("  ", yaml_string(package.name), ":\n");
  if (!package.is_discovered) out += concat("    root: ", package.root.empty() ? "." : yaml_string(package.root), '\n');
  if (!package.depends.empty()) out += depends_text(map, package);
  if (!package.extra_paths.empty()) {
    out += yaml_list("    extra_paths", {package.extra_paths.begin(), package.extra_paths.end()});
  }
  return out;
}

std::string passed_over_text(const std::vector<std::string>& paths) {
  if (paths.empty()) return {};
  std::string out = "\n# Passed over as fixtures, examples, vendored code, or left out of their workspace:\n";
  for (size_t at = 0; at < std::min(paths.size(), most_passed_over); ++at)
    out += concat("#   ", printable(paths[at]), '\n');
  if (paths.size() > most_passed_over) out += concat("#   and ", paths.size() - most_passed_over, " more\n");
  return out;
}

std::string first_rule_text(const FirstMap::Rule& rule) {
  std::string out = rule.comment.empty() ? "" : concat("  # ", rule.comment, '\n');
  out += yaml_list("  - " + rule.key, rule.globs);
  if (!rule.packages.empty()) out += yaml_list("    packages", rule.packages);
  if (rule.skip_symlinks) out += "    skip_symlinks: true\n";
  if (!rule.tasks.empty()) return out + yaml_list("    run", rule.tasks);
  return concat(out, "    ", rule.effect, '\n');
}

// Takes away from each package what discovery gives it.
void subtract_packages(FirstMap& map, const FirstMap& discovered) {
  const auto twin_of = [&](const FirstMap::Package& package) {
    const std::optional<size_t> owner = discovered.owner_of(package.root);
    return owner && discovered.packages[*owner].root == package.root ? owner : std::nullopt;
  };
  for (FirstMap::Package& package : map.packages) {
    const std::optional<size_t> twin = twin_of(package);
    if (!twin) continue;
    const FirstMap::Package& known = discovered.packages[*twin];
    std::erase_if(package.depends, [&](const auto& entry) {
      const std::optional<size_t> other = twin_of(map.packages[entry.first]);
      return other && known.depends.contains(*other) && known.depends.at(*other).purpose >= entry.second.purpose;
    });
    std::erase_if(package.extra_paths, [&](const std::string& glob) { return known.extra_paths.contains(glob); });
    package.is_discovered = known.name == package.name;
  }
}

// Source files add only to the first rules, which give classes. Since a map's own rules come before discovery's, those
// ahead of a new one are kept too.
void subtract_rules(FirstMap& map, const FirstMap& discovered) {
  const auto is_known = [&](const FirstMap::Rule& rule, const std::string& glob) {
    return std::ranges::any_of(discovered.rules, [&](const FirstMap::Rule& other) {
      return other.key == rule.key && other.effect == rule.effect && other.packages == rule.packages &&
             std::ranges::count(other.globs, glob) != 0;
    });
  };
  size_t kept = 0;
  for (size_t at = 0; at < map.rules.size() && map.rules[at].effect.starts_with("as: "); ++at) {
    const FirstMap::Rule& rule = map.rules[at];
    if (!std::ranges::all_of(rule.globs, [&](const std::string& glob) { return is_known(rule, glob); })) kept = at + 1;
  }
  map.rules.resize(kept);
}

std::string discover_text(const std::vector<std::string>& excluded) {
  if (excluded.empty()) return "discover: true\n";
  std::vector<std::string> globs = {"**"};
  for (std::string glob : excluded) {
    if (glob.ends_with('/')) glob.pop_back();
    globs.insert(globs.end(), {'!' + glob, concat('!', glob, '/')});
  }
  return "discover:\n" + yaml_list("  manifests", globs);
}

std::string preface_for(std::string_view schema) {
  return concat("# yaml-language-server: $schema=", printable(schema), map_preface);
}

}  // namespace

std::string short_map_text(FirstMap map, const FirstMap& discovered, const std::vector<std::string>& excluded,
                           std::string_view schema) {
  subtract_packages(map, discovered);
  subtract_rules(map, discovered);
  std::string packages;
  for (const FirstMap::Package& package : map.packages) {
    if (!package.is_discovered || !package.depends.empty() || !package.extra_paths.empty())
      packages += package_text(map, package);
  }
  std::string out =
      concat(preface_for(schema), discover_preface, discover_text(excluded), passed_over_text(map.passed_over));
  if (!packages.empty() || !map.rules.empty()) out += from_sources_preface;
  if (!packages.empty()) out += "packages:\n" + packages;
  if (!map.rules.empty()) out += "rules:\n";
  for (const FirstMap::Rule& rule : map.rules) out += first_rule_text(rule);
  return out;
}

std::string map_text(const FirstMap& map, std::string_view schema) {
  std::string out = preface_for(schema);
  if (map.has_readme_class) out += readme_task;
  out += concat(packages_preface, "packages:\n");
  for (const FirstMap::Package& package : map.packages) out += package_text(map, package);
  out += passed_over_text(map.passed_over);
  out += concat(rules_preface, map.rules.empty() ? "rules: []\n" : "rules:\n");
  for (const FirstMap::Rule& rule : map.rules) out += first_rule_text(rule);
  return concat(out, unowned_key);
}

std::string yaml_list(std::string_view start, const std::vector<std::string>& texts) {
  std::vector<std::string> items;
  items.reserve(texts.size());
  for (const std::string& text : texts) items.push_back(yaml_string(text));
  std::string out = concat(start, ": [", join(items, ", "), "]\n");
  if (out.size() <= map_width) return out;
  return concat(start, ":\n      - ", join(items, "\n      - "), '\n');
}

std::string yaml_string(std::string_view text) {
  static const Glob other_type("{,null,true,false,yes,no,on,off,y,n,.inf,.nan,[0-9-]*,.[0-9._]*}", GlobKind::text);
  const bool simple = std::ranges::all_of(text, [](char byte) {
    return std::isalnum(static_cast<uint8_t>(byte)) != 0 || byte == '_' || byte == '.' || byte == '/' || byte == '-';
  });
  return simple && !other_type.matches(lowercase(text)) ? std::string(text) : json_string(text);
}

}  // namespace ciplan
