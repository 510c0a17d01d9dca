#include "advice/init/map_text.h"

#include <algorithm>

#include "advice/init/pinned.h"
#include "formats/yaml.h"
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
# Packages, dependencies, lockfiles and the files that each package uses are read from each commit.
# Add what no file names, such as a service that tests call:
#   packages: {app: {root: apps/app, depends: [api], extra_paths: [schema/]}}
)";

constexpr std::string_view rules_preface = R"(
# The first rule that matches a changed file decides. With none, the file is its package's source.
# `match` takes the whole path, `inside` the path below a root, `outside` a path that has no owner.
)";

constexpr std::string_view unowned_key = R"(
# Any other file runs everything. `ciplan check` lists such files, so that you can give them rules.
unowned: all
)";

// A key at a depth of four columns: on its line if the items fit there, and otherwise one to a line.
std::string yaml_list(std::string_view start, const std::vector<std::string>& texts) {
  std::vector<std::string> items;
  items.reserve(texts.size());
  for (const std::string& text : texts) items.push_back(yaml_string(text));
  std::string out = concat(start, ": [", join(items, ", "), "]\n");
  if (out.size() <= map_width) return out;
  return concat(start, ":\n      - ", join(items, "\n      - "), '\n');
}

std::string depends_text(const discover::Discovered& found, const discover::Package& package) {
  const bool plain = std::ranges::all_of(package.depends, [](const discover::Edge& edge) {
    return edge.purpose == discover::Purpose::build && edge.guess.empty();
  });
  std::vector<std::string> names;
  std::string mapping = "    depends:\n";
  for (const discover::Edge& edge : package.depends) {
    names.push_back(found.packages[edge.on].name);
    mapping += concat("      ", yaml_string(names.back()), ": ", name_of(edge.purpose),
                      edge.guess.empty() ? "" : concat("  # A guess: ", edge.guess, '.'), '\n');
  }
  return plain ? yaml_list("    depends", names) : mapping;
}

std::string package_text(const discover::Discovered& found, const discover::Package& package,
                         const std::set<std::string>& extra_paths) {
  std::string out = concat("  ", yaml_string(package.name),
                           ":\n    root: ", package.root.empty() ? "." : yaml_string(package.root), '\n');
  if (!package.depends.empty()) out += depends_text(found, package);
  if (!extra_paths.empty()) out += yaml_list("    extra_paths", {extra_paths.begin(), extra_paths.end()});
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

std::string rule_text(const PinnedRule& rule) {
  std::string out = rule.comment.empty() ? "" : concat("  # ", rule.comment, '\n');
  out += yaml_list("  - " + rule.key, rule.globs);
  if (!rule.packages.empty()) out += yaml_list("    packages", rule.packages);
  if (rule.skip_symlinks) out += "    skip_symlinks: true\n";
  if (!rule.tasks.empty()) return out + yaml_list("    run", rule.tasks);
  return concat(out, "    ", rule.effect, '\n');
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

std::string discovering_map_text(const std::vector<std::string>& excluded, const std::vector<std::string>& passed_over,
                                 std::string_view schema) {
  return concat(preface_for(schema), discover_preface, discover_text(excluded), passed_over_text(passed_over));
}

std::string pinned_map_text(const Map& map, const std::vector<std::string>& paths, std::string_view schema) {
  const discover::Discovered& found = *map.discovered;
  const Pinned pinned = pin_discovery(map, paths);
  std::string out = preface_for(schema);
  if (pinned.has_readme_class) out += readme_task;
  out += concat(packages_preface, "packages:\n");
  for (size_t index = 0; index < found.packages.size(); ++index)
    out += package_text(found, found.packages[index], pinned.extra_paths[index]);
  out += passed_over_text(found.survey.passed_over);
  out += concat(rules_preface, pinned.rules.empty() ? "rules: []\n" : "rules:\n");
  for (const PinnedRule& rule : pinned.rules) out += rule_text(rule);
  return concat(out, unowned_key);
}

}  // namespace ciplan
