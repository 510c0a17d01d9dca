// A path is classified in four steps.
//
// 1. If the plan is made from it, as from the map, it selects everything, and that is all.
// 2. The entry itself. For each owner, or once if there is none, the first rule that matches gives the
//    verdict. Without one it is the owner's source, or unowned.
// 3. Its content, if it is a submodule or a link and so may stand for files that cannot be seen. No
//    single rule can decide for those, so every rule that could take one of them gives a verdict, up to
//    the first that takes them all. What no rule is sure to take changes every class of the owner.
// 4. Apart from all that, every task's `paths` that match give a verdict, which has no owner.
//
// With `discover`, a file that discovery reads counts for its readers, and a diff may bring consequences: see
// rediscovery.h.
#include "engine/plan/classify.h"

#include <algorithm>
#include <iterator>

#include "support/paths.h"

namespace ciplan {

bool may_match(const GlobList& globs, std::string_view path, FileMode mode) {
  if (globs.matches(path)) return true;
  if (mode == FileMode::submodule) return globs.may_match_below(path);
  return mode == FileMode::symlink && (globs.covers(path) || globs.names(path));
}

Classifier::Classifier(const Map& map) : map_(map), owner_finder_(map) {
  for (const ClassId id : map.classes.ids()) every_class_.classes.push_back(id);
  for (const RuleId rule : map.rules.ids()) {
    for (const PackageId package : map.rules[rule].packages) rules_by_package_[package.index].push_back(rule);
    if (!map.rules[rule].task_key.empty()) {
      task_paths_.add(map.rules[rule].match, rule);
    } else if (map.rules[rule].packages.empty()) {
      general_rules_.push_back(rule);
    }
  }
}

const std::vector<Verdict>& Classifier::classify(std::string_view path, FileMode mode) {
  verdicts_.clear();
  classify_as(path, mode);
  return verdicts_;
}

const std::vector<Verdict>& Classifier::classify(const ChangedPath& changed) {
  verdicts_.clear();
  if (changed.is_symlink) classify_as(changed.path, FileMode::symlink);
  if (changed.is_submodule) classify_as(changed.path, FileMode::submodule);
  if (changed.is_file) classify_as(changed.path, FileMode::file);
  if (changed.is_gone || changed.is_compared) {
    std::erase_if(verdicts_, [&](const Verdict& verdict) {
      if (verdict.kind == Verdict::Kind::own_file) return false;
      if (verdict.rule && !map_.rules[*verdict.rule].task_key.empty()) return false;
      return changed.is_gone || verdict.kind == Verdict::Kind::resolved;
    });
  }
  for (const Consequence& consequence : changed.consequences) add_consequence(consequence);
  if (verdicts_.empty()) {
    verdicts_.push_back(
        {.kind = Verdict::Kind::consequence,
         .effect = &nothing_,
         .cause = changed.is_gone ? "no package that is left read it" : "it says the same of every package as before"});
  }
  return verdicts_;
}

void Classifier::classify_as(std::string_view path, FileMode mode) {
  const bool has_content = mode == FileMode::symlink || mode == FileMode::submodule;
  const auto is_or_holds = [&](const std::string& file) { return has_content ? is_within(file, path) : file == path; };
  if (std::ranges::any_of(map_.own_files, is_or_holds)) {
    verdicts_.push_back({Verdict::Kind::own_file, &everything_});
    return;
  }
  static const std::vector<Owner> nobody = {Owner()};
  const std::vector<Owner>* owners = &owner_finder_.owners_of(path);
  if (owners->empty()) {
    // The top also holds what belongs to no package, so a retired line cannot claim it.
    const std::span<const UnitId> retired = owner_finder_.at_deepest_root(path);
    if (retired.empty() || map_.units[retired.front()].root->empty()) {
      owners = &nobody;
    } else {
      verdicts_.push_back({Verdict::Kind::retired, &nothing_, retired.front()});
    }
  }
  classify_entry(path, mode, *owners);
  if (has_content) classify_content(path, mode, *owners);
  match_task_paths(path, mode);
}

void Classifier::classify_entry(std::string_view path, FileMode mode, const std::vector<Owner>& owners) {
  const bool unowned = std::ranges::none_of(owners, [&](const Owner& owner) { return is_claimed(path, owner); });
  const auto resolved = map_.resolved_files.find(path);
  const bool is_resolved = resolved != map_.resolved_files.end();
  for (const Owner& owner : owners) {
    const std::optional<RuleId> rule = first_matching_rule(path, mode, owner);
    if (rule && !(is_resolved && map_.rules[*rule].is_built_in())) {
      add_rule_verdict(*rule, owner);
      continue;
    }
    if (is_resolved && !is_claimed(path, owner)) continue;
    if (owner.unit) verdicts_.push_back({Verdict::Kind::source, &source_, owner.unit});
    if (unowned) verdicts_.push_back({Verdict::Kind::unowned, &map_.unowned, owner.unit});
  }
  if (is_resolved) add_readers(resolved->second);
}

void Classifier::add_readers(const ResolvedFile& file) {
  for (const ResolvedFile::Reader& reader : file.readers) {
    for_units_meant(map_, std::nullopt, reader.package,
                    [&](UnitId unit) { verdicts_.push_back({Verdict::Kind::resolved, &source_, unit}); });
  }
  if (verdicts_.empty()) verdicts_.push_back({Verdict::Kind::resolved, &nothing_});
}

void Classifier::add_consequence(const Consequence& consequence) {
  Verdict verdict = {.kind = Verdict::Kind::consequence, .effect = &everything_, .cause = consequence.cause};
  if (consequence.kind == Consequence::Kind::files) {
    const ClassId files{consequence.file_class};
    verdict.effect = &one_class_.try_emplace(files, Effect{Effect::Kind::classes, {files}}).first->second;
    verdict.owner = UnitId{consequence.index};
  } else if (consequence.kind == Consequence::Kind::task) {
    const TaskId task{consequence.index};
    verdict.effect = &one_task_.try_emplace(task, Effect{Effect::Kind::tasks, {}, {task}}).first->second;
  } else if (consequence.kind == Consequence::Kind::rule) {
    verdict.rule = RuleId{consequence.index};
    verdict.effect = &map_.rules[*verdict.rule].effect;
  } else if (consequence.kind == Consequence::Kind::unowned) {
    verdict.effect = &map_.unowned;
  }
  verdicts_.push_back(verdict);
}

// The root `.` alone is no claim, since lockfiles and CI files live there too.
bool Classifier::is_claimed(std::string_view path, const Owner& owner) const {
  if (!owner.unit) return false;
  return owner.below_root != path || map_.packages[map_.units[*owner.unit].package].extra_paths.matches(path);
}

std::optional<RuleId> Classifier::first_matching_rule(std::string_view path, FileMode mode, const Owner& owner) {
  for (const RuleId rule : rules_for(owner)) {
    if (map_.rules[rule].skip_symlinks && mode == FileMode::symlink) continue;
    if (passes(rule, &GlobList::matches, path, owner)) return rule;
    if (mode == FileMode::submodule && passes(rule, &GlobList::covers, path, owner)) return rule;
  }
  return std::nullopt;
}

// Most links lead to one file. So a link counts as a directory only for a unit whose files lie behind it.
void Classifier::classify_content(std::string_view path, FileMode mode, const std::vector<Owner>& owners) {
  const bool is_submodule = mode == FileMode::submodule;
  std::vector<UnitId> inside = owner_finder_.units_inside(path, is_submodule);
  for (const Owner& owner : owners) {
    const bool is_also_inside = owner.unit && std::erase(inside, *owner.unit) != 0;
    apply_rules_to_content(path, mode, owner, is_submodule || is_also_inside);
  }
  for (const UnitId id : inside) {
    const Unit& unit = map_.units[id];
    const bool by_root = unit.root && is_within(*unit.root, path);
    if (by_root) apply_rules_to_content(path, mode, {id, ""}, true);
    if (!by_root || map_.packages[unit.package].extra_paths.may_match_below(path))
      apply_rules_to_content(path, mode, {id, std::nullopt}, true);
  }
}

void Classifier::apply_rules_to_content(std::string_view path, FileMode mode, const Owner& owner, bool is_directory) {
  for (const RuleId rule : rules_for(owner)) {
    if (map_.rules[rule].skip_symlinks && mode == FileMode::symlink) continue;
    if (passes(rule, &GlobList::covers, path, owner)) {
      // `tests/` is meant for a link of that name too; a rule that matches the link itself has had its turn.
      if (is_directory || !passes(rule, &GlobList::matches, path, owner)) add_rule_verdict(rule, owner);
      return;
    }
    if (passes(rule, is_directory ? &GlobList::may_match_below : &GlobList::names, path, owner))
      add_rule_verdict(rule, owner);
  }
  if (owner.unit && is_directory) verdicts_.push_back({Verdict::Kind::content, &every_class_, owner.unit});
}

void Classifier::match_task_paths(std::string_view path, FileMode mode) {
  const bool has_content = mode == FileMode::symlink || mode == FileMode::submodule;
  std::vector<RuleId> rules = task_paths_.above(path);
  for (const auto& [directory, filed] : task_paths_.by_directory()) {
    if (!has_content) break;
    if (is_within(directory, path)) rules.insert(rules.end(), filed.begin(), filed.end());
  }
  std::ranges::sort(rules);
  rules.erase(std::ranges::unique(rules).begin(), rules.end());
  for (const RuleId rule : rules) {
    if (may_match(map_.rules[rule].match, path, mode)) add_rule_verdict(rule, {});
  }
}

void Classifier::add_rule_verdict(RuleId rule, const Owner& owner) {
  const Effect* effect = &map_.rules[rule].effect;
  if (owner.unit || map_.rules[rule].readers.empty())
    verdicts_.push_back({Verdict::Kind::rule, effect, owner.unit, rule});
  for (const PackageId reader : map_.rules[rule].readers) {
    for (const UnitId unit : map_.packages[reader].units) {
      if (unit != owner.unit && !map_.units[unit].retired)
        verdicts_.push_back({Verdict::Kind::rule, effect, unit, rule});
    }
  }
}

// Merged on demand: a list for every package would take packages times rules of memory.
const std::vector<RuleId>& Classifier::rules_for(const Owner& owner) {
  if (!owner.unit) return general_rules_;
  const auto own = rules_by_package_.find(map_.units[*owner.unit].package.index);
  if (own == rules_by_package_.end()) return general_rules_;
  merged_rules_.clear();
  std::ranges::merge(general_rules_, own->second, std::back_inserter(merged_rules_));
  return merged_rules_;
}

// Puts the test to each of the rule's lists of globs that is meant for this owner.
bool Classifier::passes(RuleId id, GlobTest test, std::string_view path, const Owner& owner) const {
  const Rule& rule = map_.rules[id];
  const auto passed_by = [&](const GlobList& globs, std::string_view text) {
    return !globs.empty() && (globs.*test)(text);
  };
  if (owner.unit) return passed_by(rule.match, path) || (owner.below_root && passed_by(rule.inside, *owner.below_root));
  const bool needs_owner = rule.effect.kind == Effect::Kind::classes && rule.readers.empty();
  return !needs_owner && (passed_by(rule.match, path) || passed_by(rule.outside, path));
}

bool Classifier::matches(RuleId rule, std::string_view path, std::optional<UnitId> owner) const {
  const std::vector<PackageId>& packages = map_.rules[rule].packages;
  if (!packages.empty() && (!owner || std::ranges::count(packages, map_.units[*owner].package) == 0)) return false;
  Owner asked{owner};
  if (owner && map_.units[*owner].root && is_within(path, *map_.units[*owner].root))
    asked.below_root = path_below(path, *map_.units[*owner].root);
  return passes(rule, &GlobList::matches, path, asked);
}

}  // namespace ciplan
