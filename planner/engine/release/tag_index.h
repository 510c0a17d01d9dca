// Which packages' templates a tag fits, and which existing tags fit a package's. Packages that share a template share
// its entry, so the work grows with the packages plus the tags.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "map/model.h"

namespace ciplan {

struct ExistingTag {
  std::string name;
  std::optional<Version> version;  // Read loosely, whatever the scheme. Absent if it cannot be compared.
};

class TagIndex {
 public:
  // The map must outlive it.
  TagIndex(const Map& map, const std::vector<std::string>& existing_tags);

  [[nodiscard]] const Map& map() const { return map_; }

  // In the order of the map.
  [[nodiscard]] std::vector<PackageId> packages_fitting(std::string_view tag) const;

  // Whether a package whose template it fits has it in `ignore_tags`.
  [[nodiscard]] bool is_ignored(std::string_view tag) const;

  // The highest first, and last those without a version. None is ignored, or plainly meant for another template.
  [[nodiscard]] const std::vector<ExistingTag>& tags_of(PackageId package) const;

 private:
  using Ends = std::pair<std::string_view, std::string_view>;  // What stands before and after the version.

  struct Template {
    std::vector<PackageId> packages;
    std::vector<const GlobList*> ignored;
    std::vector<ExistingTag> tags;
  };

  // The one with the most fixed text first.
  [[nodiscard]] std::vector<Ends> templates_fitting(std::string_view tag) const;
  void add_existing(const std::string& tag);

  const Map& map_;
  std::map<Ends, Template> templates_;
  std::set<std::pair<size_t, size_t>> end_sizes_;
};

// What stands for {version}, if the tag fits the template.
std::optional<std::string_view> version_text(const ReleaseRule& rule, std::string_view tag);

}  // namespace ciplan
