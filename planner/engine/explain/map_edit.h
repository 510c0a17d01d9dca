// A small change to a map that may save work: as a line for its owner to write, and as a changed map to measure.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "engine/plan/classify.h"

namespace ciplan {

struct MapEdit {
  enum class Kind : uint8_t { first_rule, last_rule, sample };

  enum class Purpose : uint8_t { nothing, tests };

  Kind kind = Kind::last_rule;
  std::string subject = {};  // The rule's glob, or the matrix.
  std::string key = {};      // The glob's: "match", "inside" or "outside".
  std::string package = {};  // The only one that the rule is for.
  Purpose purpose = Purpose::nothing;

  friend auto operator<=>(const MapEdit&, const MapEdit&) = default;
};

// Finds the rule that would make a change to a path cheaper.
class RuleProposer {
 public:
  // Files in `ci_folder` are too unlike each other for one rule. The map must outlive this.
  RuleProposer(const Map& map, std::string_view ci_folder);

  [[nodiscard]] std::optional<MapEdit> propose(std::string_view path, const Verdict& verdict) const;

 private:
  const Map& map_;
  std::set<std::string_view> mixed_folders_;  // At the top. A new package may come to lie in one.
  bool takes_tests_;
};

// Whether the matrix has no sample, and one could leave rows to a later run.
bool could_be_sampled(const Matrix& matrix);

// A quick test, by which most commits need no second plan. If that is unclear, it says yes.
bool may_alter(const MapEdit& edit, const ChangedPaths& changed);

// The map as it would load with the edit written for today's map. What the edit names need not exist in it.
Map edited_map(const Map& map, const MapEdit& edit);

// What must be true for the edit to be safe, where it goes, and the lines to write there.
std::string edit_condition(const MapEdit& edit);
std::string edit_place(const MapEdit& edit);
std::vector<std::string> edit_lines(const Map& map, const MapEdit& edit);

}  // namespace ciplan
