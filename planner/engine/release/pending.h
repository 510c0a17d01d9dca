// What can be released, what its last tag is, and which changes call for a new one.
#pragma once

#include <map>
#include <memory>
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
  bool starts_series = false;        // There is none, so `last_tag` is the highest earlier one that no line takes.
  std::string misspelt_tag = {};     // The highest above that, of those that the scheme does not take.
  std::optional<Release> next = {};  // Absent if that tag would be refused, or go to another line.
  std::optional<Problem> why_no_next = {};
  std::shared_ptr<const std::vector<Release>> all_of_next = {};  // All that its tag releases. Null without `next`.
};

// "core@cu12", or the package's name if it is not released by line.
const std::string& name_of(const Map& map, const Releasable& releasable);

// Why a release is called for.
struct ReleaseCause {
  enum class Kind : uint8_t {
    unreleased,  // It has no tag.
    new_series,  // Its line's series has none.
    unknown,     // The clone lacks what would tell.
    source,
    inherited,  // From its workspace.
    built_in,   // A package whose code it ships.
  };

  Kind kind;
  std::string path = {};  // The changed file.
  std::string text = {};  // A clause about the package. Not yet printable.
};

std::string_view name_of(ReleaseCause::Kind kind);

// The first cause of each kind, for each unit that has any.
using ReleaseCauses = std::map<UnitId, std::map<ReleaseCause::Kind, ReleaseCause>>;

struct PendingRelease {
  Releasable what;
  std::vector<ReleaseCause> causes = {};
  std::optional<size_t> commits = {};  // Those that hold a cause. Absent if the clone cannot tell.
  bool tag_is_elsewhere = false;       // The last tag is known not to be an ancestor of the head.
  std::optional<bool> has_notes = {};  // Absent if none are asked for, or they have not been fetched.
};

// In the order of the map.
std::vector<Releasable> find_releasables(const Map& map, const std::vector<std::string>& tags);

// A change to an entry of a workspace's file, or of its lockfile, that manifests take as their own.
struct InheritedChange {
  std::string file;
  std::string text;  // "serde went from 1.0 to 2.0"
  std::vector<std::string> manifests;
};

// What a unit ships is its class `source`, each class of its own files that its `build` has as an input, what the
// manifests among those inherit, and all this of each package that is built into it: one without a `release` that it
// depends on to build, and whatever it bundles or, as a program, links.
class SourceChanges {
 public:
  // `found` is what the head says of its packages.
  SourceChanges(const Map& map, const discover::Discovered& found);

  ReleaseCauses causes_in(const ChangedPaths& changed, const std::vector<InheritedChange>& inherited = {});

  // The directories that hold every file that these units ship. Nothing if that takes in more than `most` units.
  [[nodiscard]] std::optional<std::set<std::string>> directories_shipped(std::vector<UnitId> units, size_t most) const;

 private:
  std::vector<UnitId> units_shipping(const ChangedPath& path);
  void add_built_in(ReleaseCauses& causes) const;

  const Map& map_;
  Classifier classifier_;
  OwnerFinder owners_;
  std::set<std::pair<UnitId, ClassId>> built_classes_;
  Graph built_into_;  // Of units.
  Graph built_from_;
};

}  // namespace ciplan
