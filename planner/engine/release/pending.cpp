#include "engine/release/pending.h"

#include "support/text.h"

namespace ciplan {
namespace {

std::optional<Version> find_last_tag(const Map& map, const std::vector<std::string>& tags, Releasable& releasable) {
  std::optional<Version> highest;
  for (const std::string& tag : tags) {
    const std::optional<Version> version = version_in_tag(*map.packages[releasable.package].release, tag);
    if (!version || version < highest) continue;
    if (std::ranges::count(units_for_version(map, releasable.package, *version), releasable.units.front()) == 0)
      continue;
    highest = version;
    releasable.last_tag = tag;
  }
  return highest;
}

std::string first_version(const Map& map, const Releasable& releasable) {
  const std::vector<uint64_t> series = releasable.line ? map.lines[*releasable.line].series : std::vector<uint64_t>();
  Version first;
  std::ranges::copy(series, first.release.begin());
  if (first == Version() && series.size() < 2) first.release[1] = 1;
  // Beside a series "13.0", the series "13" starts at 13.1.0.
  const auto is_elsewhere = [&] {
    return std::ranges::count(units_for_version(map, releasable.package, first), releasable.units.front()) == 0;
  };
  while (series.size() < first.release.size() && !series.empty() && is_elsewhere()) ++first.release[series.size()];
  return concat(first.release[0], '.', first.release[1], '.', first.release[2]);
}

void find_next_release(const Map& map, const std::string& version, Releasable& releasable) {
  const Package& package = map.packages[releasable.package];
  const std::string tag = concat(package.release->tag_prefix, version, package.release->tag_suffix);
  Problem why = {concat("the tag ", in_quotes(tag), " is outside its series"),
                 "widen the line's 'series', or retire it"};
  try {
    for (Release& release : resolve_tag(map, tag)) {
      if (release.package != releasable.package) releasable.released_with.push_back(release.package);
      if (release.units == releasable.units) releasable.next = std::move(release);
    }
  } catch (const Error& refusal) {
    why = refusal.problems().front();
  }
  if (releasable.next) return;
  releasable.released_with.clear();
  why.message = concat(releasable.line ? map.units[releasable.units.front()].name : package.name,
                       " has no next version: ", why.message);
  releasable.why_no_next = std::move(why);
}

}  // namespace

std::vector<Releasable> find_releasables(const Map& map, const std::vector<std::string>& tags) {
  std::vector<Releasable> releasables;
  for (const UnitId id : map.units.ids()) {
    const Unit& unit = map.units[id];
    const std::optional<ReleaseRule>& rule = map.packages[unit.package].release;
    if (!rule || unit.retired) continue;
    if (!rule->by_line && !releasables.empty() && releasables.back().package == unit.package) {
      releasables.back().units.push_back(id);
    } else {
      releasables.push_back({unit.package, rule->by_line ? unit.line : std::nullopt, {id}});
    }
  }
  for (Releasable& releasable : releasables) {
    const std::optional<Version> last = find_last_tag(map, tags, releasable);
    find_next_release(map, last ? next_patch_version(*last) : first_version(map, releasable), releasable);
  }
  return releasables;
}

SourceChanges::SourceChanges(const Map& map) : classifier_(map) {
  for (const TaskId task : map.tasks.ids()) {
    if (map.tasks[task].name != "build") continue;
    for (const uint32_t node : map.inputs.forward.targets(task.index)) {
      const Relation::Extra& input = map.inputs.extra(node);
      if (input.files && input.unit == map.tasks[task].unit) built_classes_.emplace(input.unit, *input.files);
    }
  }
}

std::set<UnitId> SourceChanges::units_changed_by(const ChangedPaths& changed) {
  std::set<UnitId> units;
  for (const ChangedPath& path : changed) {
    for (const Verdict& verdict : classifier_.classify(path)) {
      if (verdict.effect->kind != Effect::Kind::classes) continue;
      const auto is_source = [&](ClassId files) {
        return files == source_class || built_classes_.contains({*verdict.owner, files});
      };
      if (std::ranges::any_of(verdict.effect->classes, is_source)) units.insert(*verdict.owner);
    }
  }
  return units;
}

}  // namespace ciplan
