#include "engine/release/tags.h"

#include <algorithm>

#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

std::optional<std::string_view> version_text(const ReleaseRule& rule, std::string_view tag) {
  const size_t fixed = rule.tag_prefix.size() + rule.tag_suffix.size();
  if (tag.size() <= fixed || !tag.starts_with(rule.tag_prefix) || !tag.ends_with(rule.tag_suffix)) return std::nullopt;
  return tag.substr(rule.tag_prefix.size(), tag.size() - fixed);
}

std::string tag_form(const ReleaseRule& rule, const std::vector<uint64_t>& series) {
  std::vector<std::string> parts = {"X", "Y", "Z"};
  for (size_t at = 0; at < series.size(); ++at) parts[at] = std::to_string(series[at]);
  return concat(rule.tag_prefix, join(parts, "."), rule.tag_suffix);
}

// Those whose template the tag fits come first, so that they are among the ones shown.
std::string working_forms(const Map& map, std::string_view tag) {
  std::vector<std::string> forms;
  for (const bool near : {true, false}) {
    for (const Unit& unit : map.units) {
      const std::optional<ReleaseRule>& rule = map.packages[unit.package].release;
      if (!rule || unit.retired || version_text(*rule, tag).has_value() != near) continue;
      std::string form =
          tag_form(*rule, rule->by_line && unit.line ? map.lines[*unit.line].series : std::vector<uint64_t>());
      if (std::ranges::count(forms, form) == 0) forms.push_back(std::move(form));
    }
  }
  if (forms.empty()) return "give a package a 'release' with a 'tag', such as \"v{version}\"";
  return "tags that would work: " + join_some(forms, 12);
}

[[noreturn]] void refuse_tag(const Map& map, std::string_view tag, std::string_view why) {
  throw Error(Exit::bad_input, concat("the tag ", in_quotes(tag), ' ', why), working_forms(map, tag));
}

bool is_latest(const ReleaseRule& rule, const Version& version, const std::vector<std::string>& existing_tags) {
  return !version.is_prerelease() && std::ranges::none_of(existing_tags, [&](const std::string& tag) {
    const std::optional<Version> other = version_in_tag(rule, tag);
    return other && *other > version;
  });
}

Release make_release(const Map& map, std::vector<UnitId> units, std::string_view tag,
                     const std::vector<std::string>& existing_tags) {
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
  release.latest = status(leading) == LineStatus::current && is_latest(rule, version, existing_tags);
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

std::vector<Release> resolve_tag(const Map& map, std::string_view tag, const std::vector<std::string>& existing_tags) {
  std::vector<Release> releases;
  std::string why_none = "fits no package's 'release'";
  std::vector<std::string> without_line;
  size_t shortest_misspelling = SIZE_MAX;
  for (const PackageId id : map.packages.ids()) {
    const Package& package = map.packages[id];
    const std::optional<std::string_view> text = package.release ? version_text(*package.release, tag) : std::nullopt;
    if (!text) continue;
    const std::optional<Version> version = parse_version(*text, package.release->scheme);
    if (!version) {
      // `v{version}` also fits viewer-v1.0, but the template with the most fixed text is the one that was meant.
      if (without_line.empty() && text->size() < shortest_misspelling) {
        shortest_misspelling = text->size();
        why_none = concat("holds ", in_quotes(*text), ", which is not a version: write X.Y.Z",
                          version_suffixes(package.release->scheme), ", with no leading zeros");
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
    releases.push_back(make_release(map, std::move(units), tag, existing_tags));
  }
  if (releases.empty()) refuse_tag(map, tag, why_none);
  return releases;
}

}  // namespace ciplan
