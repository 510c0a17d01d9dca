#include "engine/explain/path_story.h"

#include <algorithm>
#include <array>

#include "formats/yaml.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr size_t most_named = 4;

bool is_below_root(const Unit& unit, std::string_view path) { return unit.root && is_within(path, *unit.root); }

// "'inside: docs/' matches", for the one glob that did.
std::string what_matched(const Map& map, std::string_view path, const Verdict& verdict) {
  const Rule& rule = map.rules[*verdict.rule];
  if (rule.task_key == "always") return "'always' takes any change";
  std::string found;
  const auto search = [&](std::string_view key, const GlobList& globs, std::string_view text) {
    if (!found.empty() || !globs.matches(text)) return;
    const auto glob = std::ranges::find_if(globs.included, [&](const Glob& each) { return each.matches(text); });
    found = concat('\'', key, ": ", glob->pattern(), "' matches");
  };
  search(rule.task_key.empty() ? "match" : rule.task_key, rule.match, path);
  if (!verdict.owner) search("outside", rule.outside, path);
  if (verdict.owner && is_below_root(map.units[*verdict.owner], path))
    search("inside", rule.inside, path_below(path, *map.units[*verdict.owner].root));
  if (found.empty()) found = concat('\'', globs_of(rule), "' matches what is below it");
  return rule.is_built_in() ? "the built-in rule " + found : found;
}

std::string what_it_does(const Map& map, const Effect& effect) {
  std::vector<std::string> names;
  if (effect.kind == Effect::Kind::classes) {
    for (const ClassId id : effect.classes) names.push_back(map.classes[id]);
    return concat("counts as '", join(names, "' and '"), '\'');
  }
  if (effect.kind == Effect::Kind::tasks) {
    for (const TaskId id : effect.tasks) names.push_back(map.tasks[id].id);
    return concat("runs ", names.empty() ? "nothing" : join_some(names, most_named), rows_phrase(map, effect.filter));
  }
  if (effect.kind == Effect::Kind::error) return "is an error";
  return effect.kind == Effect::Kind::all ? "runs everything" : "runs nothing";
}

Step rule_step(const Map& map, std::string_view path, const Verdict& verdict) {
  std::string cause;
  switch (verdict.kind) {
    case Verdict::Kind::own_file:
      cause = "the plan is made from this file";
      break;
    case Verdict::Kind::retired:
      cause = "its line is retired";
      break;
    case Verdict::Kind::rule:
      cause = what_matched(map, path, verdict);
      break;
    case Verdict::Kind::source:
      cause = "no rule matches";
      break;
    case Verdict::Kind::unowned:
      cause =
          verdict.owner ? "under only the root '.', 'unowned' applies too" : "no rule matches and 'unowned' applies";
      break;
    case Verdict::Kind::content:
      cause = "any file below it may have changed";
      break;
    case Verdict::Kind::resolved:
      cause = "discovery reads it, and there is no base to compare it with";
      break;
    case Verdict::Kind::use:
      cause = verdict.user->text();
      break;
    case Verdict::Kind::consequence:
      cause = verdict.cause;
      break;
  }
  return {Step::Kind::rule, concat(cause, ", so it ", what_it_does(map, *verdict.effect)), place_of(map, verdict)};
}

// The text is what follows the owners' names.
Step claim_of(const Map& map, std::string_view path, const Verdict& verdict) {
  const Unit& unit = map.units[*verdict.owner];
  const Package& package = map.packages[unit.package];
  if (verdict.kind == Verdict::Kind::use || verdict.kind == Verdict::Kind::resolved ||
      verdict.kind == Verdict::Kind::consequence)
    return {Step::Kind::owner, ", by discovery", map.document["discover"].key_place};
  if (!is_below_root(unit, path) && package.extra_paths.matches(path))
    return {Step::Kind::owner, ", by extra_paths", package.extra_paths_place};
  if (!is_below_root(unit, path)) return {Step::Kind::owner, ", which has files below it", package.place};
  return {Step::Kind::owner, concat(", by the root ", shown_root(*unit.root)), unit.root_place};
}

}  // namespace

std::string_view name_of(Step::Kind kind) {
  constexpr std::array<std::string_view, 12> names = {"file",  "link", "owner",  "rule",  "depends", "input",
                                                      "needs", "with", "needed", "cause", "advice",  "row"};
  return names.at(static_cast<size_t>(kind));
}

Steps file_steps(const ChangedPath& changed) {
  if (changed.through.empty()) return {{Step::Kind::file, changed.path}};
  return {{Step::Kind::file, changed.through},
          {Step::Kind::link,
           changed.path + (changed.is_symlink ? " leads to it" : " is behind a link, and changes with it")}};
}

Steps verdict_steps(const Map& map, const ChangedPath& changed, const std::vector<Verdict>& verdicts) {
  struct Group {
    std::optional<Step> claim;
    Step rule;
    std::vector<std::string> owners;
  };
  std::vector<Group> groups;
  Steps of_tasks;  // What `paths` selects has no owner.
  Effect changed_tasks = {Effect::Kind::tasks};
  for (const Verdict& verdict : verdicts) {
    if (is_for_changed_task(map, verdict)) {
      changed_tasks.tasks.push_back(verdict.effect->tasks[0]);
      continue;
    }
    if (verdict.rule && !map.rules[*verdict.rule].task_key.empty()) {
      of_tasks.push_back(rule_step(map, changed.path, verdict));
      continue;
    }
    Group group = {std::nullopt, rule_step(map, changed.path, verdict), {}};
    if (verdict.owner) group.claim = claim_of(map, changed.path, verdict);
    auto known = std::ranges::find_if(
        groups, [&](const Group& other) { return other.claim == group.claim && other.rule == group.rule; });
    if (known == groups.end()) known = groups.insert(known, std::move(group));
    if (verdict.owner && std::ranges::count(known->owners, map.units[*verdict.owner].name) == 0)
      known->owners.push_back(map.units[*verdict.owner].name);
  }
  Steps steps;
  std::optional<Step> last_owner;
  for (const Group& group : groups) {
    Step owner = group.claim.value_or(Step{Step::Kind::owner, "none"});
    owner.text = join_some(group.owners, most_named) + owner.text;
    const bool could_have_owner =
        verdicts[0].kind != Verdict::Kind::own_file && verdicts[0].kind != Verdict::Kind::consequence;
    if (owner != last_owner && (group.claim || could_have_owner)) steps.push_back(owner);
    last_owner = owner;
    steps.push_back(group.rule);
  }
  if (!changed_tasks.tasks.empty())
    steps.push_back(
        {Step::Kind::rule, "it adds tasks or changes what they read, so it " + what_it_does(map, changed_tasks)});
  steps.insert(steps.end(), of_tasks.begin(), of_tasks.end());
  return steps;
}

Steps forcing_advice(const Map& map, const std::string& path, const Verdict& verdict) {
  if (verdict.effect->kind != Effect::Kind::all || verdict.kind == Verdict::Kind::own_file ||
      verdict.kind == Verdict::Kind::consequence)
    return {};
  const std::string glob = yaml_single_quoted(escape_glob(path));
  const std::string rule = concat("- {match: ", glob, ", run: none}");
  if (verdict.rule) {
    return {{Step::Kind::advice, "to run less, list the tasks that it affects, or none, in an earlier rule",
             place_of(map, verdict), rule}};
  }
  return {
      {Step::Kind::advice, "if it belongs to a package, give it that owner", {}, concat("extra_paths: [", glob, ']')},
      {Step::Kind::advice, "otherwise list the tasks that it affects, or none, in a rule", {}, rule}};
}

std::string globs_of(const Rule& rule) {
  if (!rule.task_key.empty()) return concat(rule.task_key, ": ", join_some(patterns_of(rule.match), 2));
  std::vector<std::string> parts;
  for (const auto& [key, globs] : {std::pair("match: ", &rule.match), std::pair("inside: ", &rule.inside),
                                   std::pair("outside: ", &rule.outside)}) {
    if (!globs->empty()) parts.push_back(key + join_some(patterns_of(*globs), 2));
  }
  return join(parts, "; ");
}

std::string rows_phrase(const Map& map, std::optional<FilterId> filter) {
  if (!filter) return {};
  std::vector<std::string> conditions;
  for (const Filter::Condition& condition : map.filters[*filter].conditions)
    conditions.push_back(concat(condition.column, '=', join(patterns_of(condition.values), "|")));
  return " on rows with " + join(conditions, " and ");
}

}  // namespace ciplan
