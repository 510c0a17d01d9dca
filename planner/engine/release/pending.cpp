// The next version is the last tag's with its patch number raised, or else the first of the line's series. Its tag is
// then resolved like any other, so that none is offered which `ciplan release` would refuse. A change calls for a
// release of each unit that ships the file, and from there of each unit that those are built into.
#include "engine/release/pending.h"

#include "support/text.h"

namespace ciplan {
namespace {

using CauseKind = ReleaseCause::Kind;

bool takes_version(const Map& map, const Releasable& releasable, const Version& version) {
  return std::ranges::count(units_for_version(map, releasable.package, version), releasable.units.front()) != 0;
}

Version first_version(const Map& map, const Releasable& releasable) {
  const std::vector<uint64_t> series = releasable.line ? map.lines[*releasable.line].series : std::vector<uint64_t>();
  Version first = {series};
  first.release.resize(3);
  if (first == Version() && series.size() < 2) first.release[1] = 1;
  // Beside a series "13.0", the series "13" starts at 13.1.0.
  while (series.size() < first.release.size() && !series.empty() && !takes_version(map, releasable, first))
    ++first.release[series.size()];
  return first;
}

// Returns the next version.
std::string find_last_tag(const TagIndex& index, Releasable& releasable) {
  const Map& map = index.map();
  const ReleaseRule& rule = *map.packages[releasable.package].release;
  const std::vector<ExistingTag>& tags = index.tags_of(releasable.package);
  for (const ExistingTag& tag : tags) {
    if (!tag.version || !takes_version(map, releasable, *tag.version)) continue;
    if (const std::optional<Version> version = version_in_tag(rule, tag.name)) {
      releasable.last_tag = tag.name;
      if (parse_version(version_text(rule, releasable.misspelt_tag).value_or(""), VersionScheme::loose) == version)
        releasable.misspelt_tag.clear();
      return next_patch_version(*version_text(rule, tag.name));
    }
    if (releasable.misspelt_tag.empty()) releasable.misspelt_tag = tag.name;
  }
  const Version first = first_version(map, releasable);
  const auto earlier = std::ranges::find_if(tags, [&](const ExistingTag& tag) {
    return tag.version < first && version_in_tag(rule, tag.name) &&
           units_for_version(map, releasable.package, *tag.version).empty();
  });
  releasable.starts_series = earlier != tags.end();
  if (releasable.starts_series) releasable.last_tag = earlier->name;
  return series_text(first.release);
}

struct TagOutcome {
  std::shared_ptr<const std::vector<Release>> releases;
  Problem why_not;  // For whatever is not among them.
};

TagOutcome try_tag(const TagIndex& index, const std::string& tag) {
  try {
    auto releases = std::make_shared<const std::vector<Release>>(resolve_tag(index, tag));
    if (releases->empty())
      return {releases, {concat("the tag ", in_quotes(tag), " is under 'ignore_tags'"), "narrow that list"}};
    return {releases,
            {concat("the tag ", in_quotes(tag), " is outside its series"), "widen the line's 'series', or retire it"}};
  } catch (const Error& refusal) {
    return {std::make_shared<const std::vector<Release>>(), refusal.problems().front()};
  }
}

void take_next_release(const Map& map, const TagOutcome& outcome, Releasable& releasable) {
  const auto own = std::ranges::lower_bound(*outcome.releases, releasable.package, {}, &Release::package);
  if (own != outcome.releases->end() && own->units == releasable.units) {
    releasable.next = *own;
    releasable.all_of_next = outcome.releases;
    return;
  }
  releasable.why_no_next = outcome.why_not;
  releasable.why_no_next->message = concat(name_of(map, releasable), " has no next version: ", outcome.why_not.message);
}

// What the package at a root bundles or links, with all that those need in turn.
std::set<size_t> packages_copied_into(const discover::Discovered& found, const std::string& root) {
  const std::optional<size_t> package = found.package_at(root);
  std::set<size_t> copied;
  std::vector<size_t> waiting;
  if (package) waiting.push_back(*package);
  while (!waiting.empty()) {
    const size_t from = waiting.back();
    waiting.pop_back();
    const bool takes_all = from != package || found.packages[from].links_program;
    for (const discover::Edge& edge : found.packages[from].depends) {
      const bool is_copied = edge.is_bundled || (takes_all && edge.is_installed && edge.guess.empty());
      if (is_copied && copied.insert(edge.on).second) waiting.push_back(edge.on);
    }
  }
  return copied;
}

}  // namespace

const std::string& name_of(const Map& map, const Releasable& releasable) {
  return releasable.line ? map.units[releasable.units.front()].name : map.packages[releasable.package].name;
}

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
  const TagIndex index(map, tags);
  std::map<std::string, TagOutcome> outcomes;
  for (Releasable& releasable : releasables) {
    const ReleaseRule& rule = *map.packages[releasable.package].release;
    const std::string tag = concat(rule.tag_prefix, find_last_tag(index, releasable), rule.tag_suffix);
    if (!outcomes.contains(tag)) outcomes.emplace(tag, try_tag(index, tag));
    take_next_release(map, outcomes.at(tag), releasable);
  }
  return releasables;
}

std::string_view name_of(ReleaseCause::Kind kind) {
  constexpr std::array names = {"unreleased", "new_series", "unknown", "source", "inherited", "built_in"};
  return names.at(static_cast<size_t>(kind));
}

SourceChanges::SourceChanges(const Map& map, const discover::Discovered& found)
    : map_(map), classifier_(map), owners_(map) {
  for (const TaskId task : map.tasks.ids()) {
    if (map.tasks[task].name != "build") continue;
    for (const uint32_t node : map.inputs.forward.targets(task.index)) {
      if (map.inputs.is_task(node)) continue;
      const Relation::Extra& input = map.inputs.extra(node);
      if (input.files && input.unit == map.tasks[task].unit) built_classes_.emplace(input.unit, *input.files);
    }
  }
  std::vector<Graph::Edge> edges;
  for (const UnitId unit : map.units.ids()) {
    for (const Dependency<UnitId>& dependency : map.units[unit].depends) {
      const bool has_no_release = !map.packages[map.units[dependency.on].package].release;
      if (dependency.kind == DependencyKind::build && has_no_release)
        edges.push_back({dependency.on.index, unit.index});
    }
    const Package& package = map.packages[map.units[unit].package];
    const std::optional<std::string>& root = map.units[unit].root;
    if (!package.release || !root) continue;
    for (const size_t copied : packages_copied_into(found, *root)) {
      for (const UnitId other : owners_.at_deepest_root(found.packages[copied].root)) {
        if (other != unit && std::ranges::count(package.ignored_depends, map.units[other].package) == 0)
          edges.push_back({other.index, unit.index});
      }
    }
  }
  built_into_ = Graph(map.units.size(), edges);
  for (Graph::Edge& edge : edges) std::swap(edge.from, edge.to);
  built_from_ = Graph(map.units.size(), edges);
}

ReleaseCauses SourceChanges::causes_in(const ChangedPaths& changed, const std::vector<InheritedChange>& inherited) {
  ReleaseCauses causes;
  for (const ChangedPath& path : changed) {
    for (const UnitId unit : units_shipping(path)) {
      if (causes.contains(unit)) continue;
      causes[unit].emplace(CauseKind::source, ReleaseCause{CauseKind::source, path.path, path.path + " changed"});
    }
  }
  for (const InheritedChange& change : inherited) {
    const ReleaseCause cause = {CauseKind::inherited, change.file, concat(change.text, " in ", change.file)};
    for (const std::string& manifest : change.manifests) {
      for (const UnitId unit : units_shipping({manifest})) causes[unit].try_emplace(cause.kind, cause);
    }
  }
  add_built_in(causes);
  return causes;
}

std::optional<std::set<std::string>> SourceChanges::directories_shipped(std::vector<UnitId> units, size_t most) const {
  std::set<UnitId> seen(units.begin(), units.end());
  std::set<std::string> directories;
  for (size_t next = 0; next < units.size(); ++next) {
    if (units.size() > most) return std::nullopt;
    const Unit& unit = map_.units[units[next]];
    if (unit.root) directories.insert(*unit.root);
    for (const Glob& glob : map_.packages[unit.package].extra_paths.included) {
      for (const std::string_view directory : glob.fixed_directories()) directories.emplace(directory);
    }
    for (const uint32_t part : built_from_.targets(units[next].index)) {
      if (seen.insert({part}).second) units.push_back({part});
    }
  }
  return directories;
}

std::vector<UnitId> SourceChanges::units_shipping(const ChangedPath& path) {
  std::vector<UnitId> units;
  const std::vector<Owner>& owners = owners_.owners_of(path.path);
  for (const Verdict& verdict : classifier_.classify(path)) {
    if (verdict.effect->kind != Effect::Kind::classes) continue;
    // A unit does not ship a file that only its tasks read, such as its workspace's lockfile.
    if (!path.is_symlink && !path.is_submodule && std::ranges::count(owners, verdict.owner, &Owner::unit) == 0)
      continue;
    const auto is_source = [&](ClassId files) {
      return files == source_class || built_classes_.contains({*verdict.owner, files});
    };
    if (std::ranges::any_of(verdict.effect->classes, is_source)) units.push_back(*verdict.owner);
  }
  return units;
}

// Breadth first, so that each unit names the nearest library that changed.
void SourceChanges::add_built_in(ReleaseCauses& causes) const {
  std::vector<std::pair<UnitId, UnitId>> reached;  // A unit, and the one that changed.
  reached.reserve(causes.size());
  for (const auto& [unit, own] : causes) reached.emplace_back(unit, unit);
  for (size_t next = 0; next < reached.size(); ++next) {
    const auto [unit, library] = reached[next];
    const ReleaseCause& first = causes.at(library).begin()->second;
    for (const uint32_t target : built_into_.targets(unit.index)) {
      const auto [user, is_new] = causes.try_emplace(UnitId{target});
      if (is_new) reached.emplace_back(user->first, library);
      if (user->second.contains(CauseKind::built_in)) continue;
      user->second.emplace(CauseKind::built_in,
                           ReleaseCause{CauseKind::built_in, first.path,
                                        concat(map_.units[library].name, " is built into it, and ", first.text)});
    }
  }
}

}  // namespace ciplan
