// Classifies one path with the map's roots and rules. Plans and fingerprints both go through here, which
// is why they agree.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "discover/discovered.h"
#include "engine/plan/consequences.h"
#include "engine/plan/owners.h"
#include "map/model.h"
#include "support/change.h"

namespace ciplan {

// What a change to a path does, for one of its owners or for none.
struct Verdict {
  enum class Kind : uint8_t {
    own_file,  // The map or a rows file.
    retired,
    rule,
    source,       // Owned, and no rule matches.
    unowned,      // No rule matches, and there is no owner or only the root `.`.
    content,      // A submodule or link that holds files of the owner, which cannot be seen.
    resolved,     // A file that discovery reads. Unless it was compared with the base, it changes all that it could.
    use,          // The owner is a package that uses the file.
    consequence,  // What only a comparison with the base shows, or a gap in discovery. See rediscovery.h.
  };

  Kind kind;
  const Effect* effect;  // Owned by the map or the classifier.
  std::optional<UnitId> owner = {};
  std::optional<RuleId> rule = {};
  std::string_view cause = {};  // The words for a consequence. They last as long as the changed path.
  const discover::Use* use = nullptr;
  const discover::Use::User* user = nullptr;
};

// Whether it is the consequence for one task that is new, or has other inputs than in the base.
inline bool is_for_changed_task(const Map& map, const Verdict& verdict) {
  return verdict.effect->kind == Effect::Kind::tasks && !verdict.rule && verdict.effect != &map.unowned;
}

// Where the map says so: at the rule, at `unowned`, or nowhere (line 0).
Place place_of(const Map& map, const Verdict& verdict);

// Whether the globs match the path, or could match a file that it stands for.
bool may_match(const GlobList& globs, std::string_view path, FileMode mode);

class Classifier {
 public:
  explicit Classifier(const Map& map);

  // The result lasts until the next call.
  const std::vector<Verdict>& classify(std::string_view path, FileMode mode);

  // Without the verdicts of the kind `resolved`: where the bytes of the file count.
  const std::vector<Verdict>& classify_bytes(std::string_view path, FileMode mode);

  // A path whose type changed is classified as both.
  const std::vector<Verdict>& classify(const ChangedPath& changed);

  // Whether the rule matches the path for this owner, whatever the rules before it do.
  [[nodiscard]] bool matches(RuleId rule, std::string_view path, std::optional<UnitId> owner) const;

 private:
  using GlobTest = bool (GlobList::*)(std::string_view) const;

  struct UsesInFolder {
    std::string folder;
    std::vector<const discover::Use*> uses;  // Those that may have a file in it, or below.
  };

  void classify_as(std::string_view path, FileMode mode);
  void classify_entry(std::string_view path, FileMode mode, const std::vector<Owner>& owners);
  void classify_content(std::string_view path, FileMode mode, const std::vector<Owner>& owners);
  void apply_rules_to_content(std::string_view path, FileMode mode, const Owner& owner, bool is_directory);
  void add_readers(std::string_view path);
  void add_users(std::string_view path, size_t first_verdict);
  void find_uses(std::string_view path);
  void add_consequence(const Consequence& consequence);
  void match_task_paths(std::string_view path, FileMode mode);
  void add_rule_verdict(RuleId rule, const Owner& owner);

  std::optional<RuleId> first_matching_rule(std::string_view path, FileMode mode, const Owner& owner);
  const std::vector<RuleId>& rules_for(const Owner& owner);
  [[nodiscard]] bool passes(RuleId id, GlobTest test, std::string_view path, const Owner& owner) const;
  [[nodiscard]] bool is_replaced(std::string_view path) const;
  [[nodiscard]] bool is_waived(PackageId user, std::string_view path);
  const Effect& effect_of(ClassId files);
  [[nodiscard]] bool is_claimed(std::string_view path, const Owner& owner) const;

  const Map& map_;
  OwnerFinder owner_finder_;
  std::vector<RuleId> general_rules_;
  std::unordered_map<uint32_t, std::vector<RuleId>> rules_by_package_;
  GlobIndex<RuleId> task_paths_;
  std::vector<RuleId> merged_rules_;
  std::vector<Verdict> verdicts_;
  std::vector<UsesInFolder> folders_;  // From the top to that of the last path. Paths come sorted, so most share them.
  std::vector<const discover::Use*> uses_;  // Those that may take the path at hand.
  Table<UnitId, uint8_t> classes_given_;    // A bit for each class. All 0 between calls.

  Effect everything_{Effect::Kind::all};
  Effect nothing_{Effect::Kind::none};
  Effect source_{Effect::Kind::classes, {source_class}};
  Effect every_class_{Effect::Kind::classes};
  std::map<ClassId, Effect> one_class_;
  std::map<TaskId, Effect> one_task_;
};

}  // namespace ciplan
