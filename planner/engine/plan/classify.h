// Sorts one path with the map's roots and rules. Plans and fingerprints both go through here, which
// is why they agree.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "map/model.h"
#include "support/change.h"

namespace ciplan {

// What a change to a path does, for one of its owners or for none.
struct Verdict {
  enum class Kind : uint8_t {
    own_file,  // The map or a rows file.
    retired,
    rule,
    source,   // Owned, and no rule matches.
    unowned,  // No rule matches, and there is no owner or only the root `.`.
    content,  // A submodule or link that holds files of the owner, which cannot be seen.
  };

  Kind kind;
  const Effect* effect;  // Owned by the map or the classifier.
  std::optional<UnitId> owner = {};
  std::optional<RuleId> rule = {};
};

class Classifier {
 public:
  explicit Classifier(const Map& map);

  // The result lasts until the next call.
  const std::vector<Verdict>& classify(std::string_view path, FileMode mode);

  // A path whose type changed is sorted as both.
  const std::vector<Verdict>& classify(const ChangedPath& changed);

  // Whether the rule matches the path for this owner, whatever the rules before it do.
  [[nodiscard]] bool matches(RuleId rule, std::string_view path, std::optional<UnitId> owner) const;

 private:
  struct Owner {
    std::optional<UnitId> unit;
    std::optional<std::string_view> below_root;  // Absent if owned only through `extra_paths`.
  };

  void add_verdicts(std::string_view path, FileMode mode);
  const std::vector<UnitId>* deepest_root(std::string_view path);
  void add_extra_owners(std::string_view path);
  void apply_rules(std::string_view path, FileMode mode, const Owner& owner, bool counts_as_unowned);
  void apply_rules_to_content(std::string_view path, FileMode mode, const Owner& owner, bool owner_is_inside);
  void add_content_verdicts(std::string_view path, FileMode mode);
  void add_rule_verdict(RuleId rule, const Owner& owner);
  [[nodiscard]] const std::vector<RuleId>* own_rules(const Owner& owner) const;
  const std::vector<RuleId>& rules_for(const Owner& owner);

  template <class Test>
  bool test_globs(const Rule& rule, std::string_view path, const Owner& owner, const Test& test) const;

  const Map& map_;
  Effect everything_{Effect::Kind::all};
  Effect nothing_{Effect::Kind::none};
  Effect source_{Effect::Kind::classes, {source_class}};
  Effect every_class_{Effect::Kind::classes};

  std::unordered_map<std::string_view, std::vector<UnitId>> units_by_root_;
  std::unordered_map<std::string_view, std::vector<PackageId>> extra_paths_by_directory_;
  std::unordered_map<std::string_view, std::vector<UnitId>> units_below_;  // Filled when first needed.
  std::vector<RuleId> general_rules_;
  std::unordered_map<uint32_t, std::vector<RuleId>> rules_by_package_;

  std::optional<std::string> last_directory_;
  const std::vector<UnitId>* last_root_ = nullptr;
  std::vector<Owner> owners_;
  Table<UnitId, bool> is_owner_;  // All false between calls.
  std::vector<RuleId> merged_rules_;
  std::vector<Verdict> verdicts_;
};

}  // namespace ciplan
