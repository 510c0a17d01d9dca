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
// With `discover`, step 2 also gives a verdict for each package that uses the file, and a file that discovery reads
// counts for its readers. A diff may bring consequences too: see rediscovery.h.
#include "engine/plan/classify.h"

#include <algorithm>
#include <iterator>

#include "support/paths.h"

namespace ciplan {

Place place_of(const Map& map, const Verdict& verdict) {
  if (verdict.rule) return map.rules[*verdict.rule].place;
  return verdict.kind == Verdict::Kind::unowned ? map.unowned_place : Place();
}

bool may_match(const GlobList& globs, std::string_view path, FileMode mode) {
  if (globs.matches(path)) return true;
  if (mode == FileMode::submodule) return globs.may_match_below(path);
  return mode == FileMode::symlink && (globs.covers(path) || globs.names(path));
}

Classifier::Classifier(const Map& map)
    : map_(map), owner_finder_(map), classes_given_(map.discovered ? map.units.size() : 0) {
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

const std::vector<Verdict>& Classifier::classify_bytes(std::string_view path, FileMode mode) {
  verdicts_.clear();
  classify_as(path, mode);
  return verdicts_;
}

const std::vector<Verdict>& Classifier::classify(std::string_view path, FileMode mode) {
  classify_bytes(path, mode);
  add_readers(path);
  return verdicts_;
}

const std::vector<Verdict>& Classifier::classify(const ChangedPath& changed) {
  static const Rediscovered no_base;
  const Rediscovered& since_base = changed.rediscovered ? *changed.rediscovered : no_base;
  verdicts_.clear();
  if (changed.is_symlink) classify_as(changed.path, FileMode::symlink);
  if (changed.is_submodule) classify_as(changed.path, FileMode::submodule);
  if (changed.is_file) classify_as(changed.path, FileMode::file);
  if (since_base.is_gone) {
    std::erase_if(verdicts_, [&](const Verdict& verdict) {
      const bool is_named_by_task = verdict.rule && !map_.rules[*verdict.rule].task_key.empty();
      return verdict.kind != Verdict::Kind::own_file && !is_named_by_task;
    });
  } else if (!since_base.is_compared) {
    add_readers(changed.path);
  }
  for (const Consequence& consequence : since_base.consequences) add_consequence(consequence);
  if (verdicts_.empty()) {
    verdicts_.push_back({.kind = Verdict::Kind::consequence,
                         .effect = &nothing_,
                         .cause = since_base.is_gone ? "no package that is left read it"
                                                     : "it says the same of every package as before"});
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
  if (!map_.runs_everything.empty()) {
    verdicts_.push_back({.kind = Verdict::Kind::consequence, .effect = &everything_, .cause = map_.runs_everything});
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
  find_uses(path);
  const bool unowned =
      std::ranges::none_of(owners, [&](const Owner& owner) { return is_claimed(path, owner); }) &&
      std::ranges::none_of(uses_, [&](const discover::Use* use) { return use->claims && use->takes(path); });
  const bool is_resolved = is_replaced(path);
  const size_t first_verdict = verdicts_.size();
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
  if (!uses_.empty()) add_users(path, first_verdict);
}

// Whether what discovery reads from the file counts in place of its bytes.
bool Classifier::is_replaced(std::string_view path) const {
  if (!map_.discovered) return false;
  const auto [first, last] = map_.resolutions.equal_range(path);
  return map_.discovered->graph_files.contains(path) ||
         std::any_of(first, last, [](const auto& entry) { return entry.second->replaces_files(); });
}

void Classifier::add_readers(std::string_view path) {
  if (!map_.discovered) return;
  const auto add = [&](PackageId package) {
    for_units_meant(map_, std::nullopt, package,
                    [&](UnitId unit) { verdicts_.push_back({Verdict::Kind::resolved, &source_, unit}); });
  };
  if (map_.discovered->graph_files.contains(path)) {
    for (const PackageId package : map_.packages.ids()) {
      if (map_.packages[package].units.front() != map_.repository) add(package);
    }
  }
  for (auto [at, last] = map_.resolutions.equal_range(path); at != last; ++at) {
    for (const discover::Resolution::Reader& reader : at->second->readers)
      add(map_.package_of_discovered[reader.package]);
  }
  if (verdicts_.empty()) verdicts_.push_back({Verdict::Kind::resolved, &nothing_});
}

void Classifier::find_uses(std::string_view path) {
  uses_.clear();
  if (!map_.discovered || map_.discovered->uses.empty()) return;
  const auto add_filed_under = [&](std::string_view place, std::vector<const discover::Use*>& uses) {
    const auto filed = map_.discovered->uses.find(place);
    if (filed == map_.discovered->uses.end()) return;
    for (const discover::Use& use : filed->second) uses.push_back(&use);
  };
  const std::string_view folder = parent_directory(path);
  if (folders_.empty()) add_filed_under("", folders_.emplace_back().uses);
  while (!is_within(folder, folders_.back().folder)) folders_.pop_back();
  while (folders_.back().folder.size() < folder.size()) {
    UsesInFolder next = {std::string(folder.substr(0, folder.find('/', folders_.back().folder.size() + 1))), {}};
    std::ranges::copy_if(folders_.back().uses, std::back_inserter(next.uses), [&](const discover::Use* use) {
      // Deeper down, folders are many and this seldom rules a use out.
      return folders_.size() > 4 || use->globs.empty() || use->globs.may_match_below(next.folder);
    });
    add_filed_under(next.folder, next.uses);
    folders_.push_back(std::move(next));
  }
  add_filed_under(path, uses_);
  uses_.insert(uses_.end(), folders_.back().uses.begin(), folders_.back().uses.end());
}

bool Classifier::is_waived(PackageId user, std::string_view path) {
  const std::vector<PackageId>& ignored = map_.packages[user].ignored_depends;
  return !ignored.empty() && std::ranges::any_of(owner_finder_.at_deepest_root(path), [&](UnitId owner) {
    return std::ranges::count(ignored, map_.units[owner].package) != 0;
  });
}

// The map's own rules win: one with `run` over every use, and one with `as` for the owner that it speaks of.
void Classifier::add_users(std::string_view path, size_t first_verdict) {
  constexpr uint8_t every_class = 0xff;
  const auto bit_of = [](ClassId files) {
    return files == source_class ? every_class : static_cast<uint8_t>(1U << files.index);
  };
  const auto is_written = [&](const Verdict& verdict) {
    return verdict.rule && !map_.rules[*verdict.rule].is_built_in();
  };
  const auto decides_for_all = [&](const Verdict& verdict) {
    return is_written(verdict) && verdict.effect->kind != Effect::Kind::classes &&
           map_.rules[*verdict.rule].packages.empty();
  };
  if (std::ranges::any_of(std::span(verdicts_).subspan(first_verdict), decides_for_all)) return;
  bool is_test = false;
  for (const Verdict& verdict : std::span(verdicts_).subspan(first_verdict)) {
    if (!verdict.owner) continue;
    is_test |= verdict.effect->classes.size() == 1 && verdict.effect->classes[0] == tests_class;
    if (is_written(verdict)) {
      classes_given_[*verdict.owner] = every_class;
    } else if (verdict.effect->kind == Effect::Kind::classes) {
      classes_given_[*verdict.owner] |= bit_of(verdict.effect->classes[0]);
    }
  }
  const auto may_add = [&](const discover::Use::User& user) {
    const UnitId first = map_.packages[map_.package_of_discovered[user.package]].units.front();
    const bool has_one_unit = map_.packages[map_.package_of_discovered[user.package]].units.size() == 1;
    return (user.takes_tests || !is_test) && (!has_one_unit || classes_given_[first] != every_class);
  };
  for (const discover::Use* use : uses_) {
    // Matching costs far more than to see that a use has nothing to add.
    if (std::ranges::none_of(use->users, may_add) || !use->takes(path)) continue;
    for (const discover::Use::User& user : use->users) {
      const PackageId package = map_.package_of_discovered[user.package];
      if ((is_test && !user.takes_tests) || is_waived(package, path)) continue;
      const ClassId files = map_.class_of_discovered.at(static_cast<size_t>(user.as));
      for_units_meant(map_, std::nullopt, package, [&](UnitId unit) {
        if ((classes_given_[unit] & bit_of(files)) == bit_of(files)) return;
        classes_given_[unit] |= bit_of(files);
        verdicts_.push_back(
            {.kind = Verdict::Kind::use, .effect = &effect_of(files), .owner = unit, .use = use, .user = &user});
      });
    }
  }
  for (const Verdict& verdict : std::span(verdicts_).subspan(first_verdict)) {
    if (verdict.owner) classes_given_[*verdict.owner] = 0;
  }
}

const Effect& Classifier::effect_of(ClassId files) {
  const auto [effect, is_new] = one_class_.try_emplace(files);
  if (is_new) effect->second = {Effect::Kind::classes, {files}};
  return effect->second;
}

void Classifier::add_consequence(const Consequence& consequence) {
  Verdict verdict = {.kind = Verdict::Kind::consequence, .effect = &everything_, .cause = consequence.cause};
  if (consequence.kind == Consequence::Kind::files) {
    verdict.effect = &effect_of({consequence.file_class});
    verdict.owner = UnitId{consequence.index};
  } else if (consequence.kind == Consequence::Kind::task) {
    const TaskId task{consequence.index};
    verdict.effect = &one_task_.try_emplace(task, Effect{Effect::Kind::tasks, {}, {task}}).first->second;
  } else if (consequence.kind == Consequence::Kind::rule) {
    const auto has_that_place = [&](const Rule& rule) {
      return rule.task_key.empty() && std::pair(rule.place.line, rule.place.column) == consequence.rule_place;
    };
    verdict.rule = RuleId{static_cast<uint32_t>(std::ranges::find_if(map_.rules, has_that_place) - map_.rules.begin())};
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
  verdicts_.push_back({Verdict::Kind::rule, &map_.rules[rule].effect, owner.unit, rule});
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
  const bool needs_owner = rule.effect.kind == Effect::Kind::classes;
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
