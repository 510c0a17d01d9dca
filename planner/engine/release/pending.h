// What can be released, what its last tag is, and which changes call for a new one.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/plan/classify.h"
#include "engine/release/tags.h"

namespace ciplan {

// What one tag releases of one package: a unit, or with `by_line: false` all of them. None is retired.
struct Releasable {
  PackageId package;
  std::optional<LineId> line;
  std::vector<UnitId> units;
  std::string last_tag = {};         // Of the highest version on this line. Empty if there is none.
  std::optional<Release> next = {};  // Absent if that tag would be refused, or go to another line.
  std::optional<Problem> why_no_next = {};
  std::vector<PackageId> released_with = {};  // The other packages that the next tag releases.
};

struct PendingRelease {
  Releasable what;
  std::optional<size_t> commits = {};  // Those that change its source. Absent if the clone cannot tell.
  bool tag_is_elsewhere = false;       // The last tag is known not to be an ancestor of the head.
  std::optional<bool> has_notes = {};  // Absent if none are asked for, or they have not been fetched.
};

// In the order of the map.
std::vector<Releasable> find_releasables(const Map& map, const std::vector<std::string>& tags);

// A unit's source is its class `source`, and each class of its own files that its `build` has as an input.
class SourceChanges {
 public:
  explicit SourceChanges(const Map& map);

  std::set<UnitId> units_changed_by(const ChangedPaths& changed);

 private:
  Classifier classifier_;
  std::set<std::pair<UnitId, ClassId>> built_classes_;
};

}  // namespace ciplan
