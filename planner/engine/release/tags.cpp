#include "engine/release/tags.h"

#include <algorithm>
#include <set>

#include "discover/discovered.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

std::string tag_form(const ReleaseRule& rule, const std::vector<uint64_t>& series) {
  std::vector<std::string> parts = {"X", "Y", "Z"};
  for (size_t at = 0; at < series.size(); ++at) parts[at] = std::to_string(series[at]);
  return concat(rule.tag_prefix, join(parts, "."), rule.tag_suffix);
}

// Those whose template the tag fits come first, so that they are among the ones shown.
std::string working_forms(const Map& map, std::string_view tag) {
  std::vector<std::string> forms;
  std::set<std::string> seen;
  for (const bool near : {true, false}) {
    for (const Unit& unit : map.units) {
      const std::optional<ReleaseRule>& rule = map.packages[unit.package].release;
      if (!rule || unit.retired || version_text(*rule, tag).has_value() != near) continue;
      std::string form =
          tag_form(*rule, rule->by_line && unit.line ? map.lines[*unit.line].series : std::vector<uint64_t>());
      if (seen.insert(form).second) forms.push_back(std::move(form));
    }
  }
  if (forms.empty()) return "give a package a 'release' with a 'tag', such as \"v{version}\"";
  return "tags that would work: " + join_some(forms, 12);
}

[[noreturn]] void refuse_tag(const Map& map, std::string_view tag, std::string_view why,
                             std::string_view way_out = {}) {
  throw Error(Exit::bad_input, concat("the tag ", in_quotes(tag), ' ', why), concat(way_out, working_forms(map, tag)));
}

bool is_latest(const std::vector<ExistingTag>& tags, const Version& version) {
  const auto highest =
      std::ranges::find_if(tags, [](const ExistingTag& tag) { return tag.version && !tag.version->is_prerelease(); });
  return !version.is_prerelease() && (highest == tags.end() || *highest->version <= version);
}

// Within a cycle, the edges of each level give way to those of the next.
enum class EdgeLevel : uint8_t { test, development, install };

EdgeLevel level_of(const Dependency<UnitId>& dependency) {
  if (dependency.kind == DependencyKind::test) return EdgeLevel::test;
  return dependency.discovered == nullptr || dependency.discovered->is_installed ? EdgeLevel::install
                                                                                 : EdgeLevel::development;
}

Components package_components(const Map& map, EdgeLevel least) {
  std::vector<Graph::Edge> edges;
  for (const Unit& unit : map.units) {
    for (const Dependency<UnitId>& dependency : unit.depends) {
      if (level_of(dependency) >= least) edges.push_back({unit.package.index, map.units[dependency.on].package.index});
    }
  }
  return find_components(Graph(map.packages.size(), edges));
}

Release make_release(const TagIndex& index, std::vector<UnitId> units, std::string_view tag) {
  const Map& map = index.map();
  const auto status = [&](UnitId unit) {
    return map.units[unit].line ? map.lines[*map.units[unit].line].status : LineStatus::current;
  };
  const UnitId leading = *std::ranges::min_element(units, {}, status);
  const Unit& unit = map.units[leading];
  const ReleaseRule& rule = *map.packages[unit.package].release;
  const Version version = *version_in_tag(rule, tag);
  Release release{
      unit.package,     rule.by_line ? unit.line : std::nullopt, std::move(units),        unit.root,
      std::string(tag), std::string(*version_text(rule, tag)),   version.is_prerelease(), version.post.has_value()};
  release.latest = status(leading) == LineStatus::current && is_latest(index.tags_of(unit.package), version);
  release.notes = notes_path(rule, unit.root, release.version);
  return release;
}

}  // namespace

std::optional<Version> version_in_tag(const ReleaseRule& rule, std::string_view tag) {
  const std::optional<std::string_view> text = version_text(rule, tag);
  return text ? parse_version(*text, rule.scheme) : std::nullopt;
}

std::vector<UnitId> units_for_version(const Map& map, PackageId package, const Version& version) {
  const std::vector<UnitId>& all = map.packages[package].units;
  if (!map.packages[package].release->by_line || !map.units[all.front()].line) return all;
  std::vector<UnitId> best;
  size_t longest = 0;
  for (const UnitId unit : all) {
    const std::vector<uint64_t>& series = map.lines[*map.units[unit].line].series;
    if (!version.in_series(series) || series.size() < longest) continue;
    if (series.size() > longest) best.clear();
    longest = series.size();
    best.push_back(unit);
  }
  return best;
}

std::string notes_path(const ReleaseRule& rule, const std::optional<std::string>& root, std::string_view version) {
  const std::string path =
      replace_all(replace_all(rule.notes, "{version}", version), "{root}", shown_root(root.value_or("")));
  return normalize_path(path).value_or(path);
}

bool is_notes_of_a_version(const ReleaseRule& rule, const std::string& root, std::string_view path) {
  constexpr std::string_view placeholder = "{version}";
  const size_t start = notes_path(rule, root, placeholder).find(placeholder);
  if (start == std::string::npos || start >= path.size()) return false;
  for (size_t length = 1; start + length <= path.size(); ++length) {
    const std::string_view version = path.substr(start, length);
    if (parse_version(version, rule.scheme) && notes_path(rule, root, version) == path) return true;
  }
  return false;
}

std::vector<Release> resolve_tag(const TagIndex& index, std::string_view tag) {
  if (index.is_ignored(tag)) return {};
  const Map& map = index.map();
  std::vector<Release> releases;
  std::string why_none =
      map.is_default ? "releases nothing, since there is no ciplan.yml" : "fits no package's 'release'";
  std::vector<std::string> without_line;
  size_t shortest_misspelling = SIZE_MAX;
  bool is_loose = false;
  for (const PackageId id : index.packages_fitting(tag)) {
    const Package& package = map.packages[id];
    const std::optional<std::string_view> text = version_text(*package.release, tag);
    const std::optional<Version> version = parse_version(*text, package.release->scheme);
    if (!version) {
      // `v{version}` also fits viewer-v1.0, but the template with the most fixed text is the one that was meant.
      if (without_line.empty() && text->size() < shortest_misspelling) {
        shortest_misspelling = text->size();
        why_none = concat("holds ", in_quotes(*text), ", which is not a version: write ",
                          version_form(package.release->scheme));
        is_loose = parse_version(*text, VersionScheme::loose).has_value();
      }
      continue;
    }
    std::vector<UnitId> units = units_for_version(map, id, *version);
    if (units.empty()) {
      without_line.push_back(package.name);
      why_none = "fits the series of no line of " + join_some(without_line, 5);
      continue;
    }
    const std::string first = map.units[units.front()].name;
    std::erase_if(units, [&](UnitId unit) { return map.units[unit].retired; });
    if (units.empty()) refuse_tag(map, tag, concat("belongs to ", first, ", which is retired"));
    if (package.release->by_line && units.size() > 1) {
      throw Error(Exit::bad_input,
                  concat("the tag ", in_quotes(tag), " fits both ", map.units[units[0]].name, " and ",
                         map.units[units[1]].name),
                  "give each line a 'series' of its own, or write 'by_line: false' to release all lines together");
    }
    releases.push_back(make_release(index, std::move(units), tag));
  }
  const auto ignores_it = [&](const Package& package) {
    return package.release && package.release->ignored_tags.matches(tag);
  };
  if (!releases.empty() || std::ranges::any_of(map.packages, ignores_it)) return releases;
  refuse_tag(map, tag, why_none,
             is_loose && without_line.empty() ? "'scheme: loose' takes it, and 'ignore_tags' passes over it; " : "");
}

std::vector<Release> resolve_tag(const Map& map, std::string_view tag, const std::vector<std::string>& existing_tags) {
  return resolve_tag(TagIndex(map, existing_tags), tag);
}

bool is_meant_as_release(const TagIndex& index, std::string_view tag) {
  return std::ranges::any_of(index.packages_fitting(tag), [&](PackageId package) {
    return is_digits(version_text(*index.map().packages[package].release, tag)->substr(0, 1));
  });
}

std::vector<std::string> unreadable_tags_above(const TagIndex& index, const Release& release) {
  const ReleaseRule& rule = *index.map().packages[release.package].release;
  const Version released = {version_in_tag(rule, release.tag)->release};
  std::vector<std::string> names;
  for (const ExistingTag& tag : index.tags_of(release.package)) {
    const std::string_view text = *version_text(rule, tag.name);
    if (tag.version || !is_digits(text.substr(0, 1))) continue;
    std::string_view numbers = text.substr(0, text.find_first_not_of("0123456789."));
    const bool has_epoch = text.substr(numbers.size()).starts_with('!');  // As in PEP 440's 1!2.0.
    if (numbers.ends_with('.')) numbers.remove_suffix(1);
    const std::optional<Version> start = parse_version(numbers, VersionScheme::loose);
    if (has_epoch || !start || *start > released) names.push_back(tag.name);
  }
  return names;
}

void sort_by_dependencies(const Map& map, std::vector<Release>& releases) {
  const Components cycles = package_components(map, EdgeLevel::test);
  const Components to_build = package_components(map, EdgeLevel::development);
  const Components to_install = package_components(map, EdgeLevel::install);
  std::ranges::stable_sort(releases, {}, [&](const Release& release) {
    const uint32_t node = release.package.index;
    return std::tuple(cycles.of_node[node], to_build.of_node[node], to_install.of_node[node], release.package,
                      parse_version(release.version, VersionScheme::loose));
  });
}

std::vector<std::string> former_roots_of(const Map& map, UnitId unit) {
  const std::optional<ReleaseRule>& rule = map.packages[map.units[unit].package].release;
  if (!rule) return {};
  const std::optional<LineId> line = map.units[unit].line;
  const auto found = rule->former_roots.find(line && !rule->former_roots.contains("") ? map.lines[*line].name : "");
  return found == rule->former_roots.end() ? std::vector<std::string>() : found->second;
}

}  // namespace ciplan
