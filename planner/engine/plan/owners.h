// Finds the units that own a path: those with the deepest root that holds it, and those whose `extra_paths` match it. A
// path may have several owners, or none.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "map/model.h"
#include "support/paths.h"

namespace ciplan {

// Files items under the directories that their globs spell out, so that a path is tried only against
// the globs that could match it. The globs must outlive this.
template <class Item>
class GlobIndex {
 public:
  void add(const GlobList& globs, Item item) {
    for (const Glob& glob : globs.included) {
      for (const std::string_view directory : glob.fixed_directories()) {
        std::vector<Item>& items = by_directory_[directory];
        if (items.empty() || items.back() != item) items.push_back(item);
      }
    }
  }

  // Those filed above the path, nearest first. One may come several times.
  [[nodiscard]] std::vector<Item> above(std::string_view path) const {
    std::vector<Item> items;
    while (!by_directory_.empty() && !path.empty()) {
      path = parent_directory(path);
      if (const auto found = by_directory_.find(path); found != by_directory_.end())
        items.insert(items.end(), found->second.begin(), found->second.end());
    }
    return items;
  }

  [[nodiscard]] const auto& by_directory() const { return by_directory_; }

 private:
  std::unordered_map<std::string_view, std::vector<Item>> by_directory_;
};

struct Owner {
  std::optional<UnitId> unit = {};                  // Absent for a path that no package owns.
  std::optional<std::string_view> below_root = {};  // Absent if owned only through `extra_paths`.
};

class OwnerFinder {
 public:
  explicit OwnerFinder(const Map& map);

  // Retired units own nothing. The result lasts until the next call.
  const std::vector<Owner>& owners_of(std::string_view path);

  // The units, retired or not, whose root is the deepest that holds the path.
  std::span<const UnitId> at_deepest_root(std::string_view path);

  // The units that have a root at or below a directory, or `extra_paths` that spell it out. With
  // `by_wildcards`, also those whose `extra_paths` could match in it. Ascending.
  std::vector<UnitId> units_inside(std::string_view directory, bool by_wildcards);

 private:
  void add_extra_owners(std::string_view path);
  void index_units_below();

  const Map& map_;
  std::unordered_map<std::string_view, std::vector<UnitId>> units_by_root_;
  GlobIndex<PackageId> extra_paths_;
  std::unordered_map<std::string_view, std::vector<UnitId>> units_below_;  // Filled when first needed.

  std::optional<std::string> last_directory_;  // Paths come sorted, so most share it.
  std::span<const UnitId> last_root_;
  std::vector<Owner> owners_;
  Table<UnitId, bool> is_owner_;  // All false between calls.
};

}  // namespace ciplan
