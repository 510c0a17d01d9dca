// The roots of a package that keeps its lines in separate directories, before and after a change.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "map/model.h"
#include "support/file_versions.h"

namespace ciplan {

// A root with the lines that use it, none of them retired.
struct LineRoot {
  std::string path;
  std::vector<LineId> lines;
  std::vector<std::string> inner_roots = {};  // Below `path`, and relative to it. Their files are not listed.
  FileVersions base = {};
  FileVersions head = {};

  // A root that the change creates or removes is no edit of each of its files.
  [[nodiscard]] bool is_on_both_sides() const { return !base.empty() && !head.empty(); }
  [[nodiscard]] bool owns(std::string_view file) const;
  [[nodiscard]] bool changed(std::string_view file) const { return version_at(base, file) != version_at(head, file); }
};

struct PackageRoots {
  PackageId package;
  std::vector<LineRoot> roots;  // Two or more, in the order of the map.

  // Relative paths that changed in a root that is on both sides.
  [[nodiscard]] std::set<std::string> changed_files() const;

  // The roots that are on both sides and own this relative path.
  [[nodiscard]] std::vector<const LineRoot*> comparable(std::string_view file) const;
};

using ListRoot = std::function<FileVersions(std::string_view root)>;

// Nothing is listed for a package with fewer than two roots.
std::vector<PackageRoots> read_line_roots(const Map& map, const ListRoot& base, const ListRoot& head);

// With the retired ones, in the order of the map.
Table<LineId, std::vector<UnitId>> units_by_line(const Map& map);

// "cu12", "cu12 and cu13", "cu12, cu13 and cu14".
std::string lines_in_words(const Map& map, const std::vector<LineId>& lines);

}  // namespace ciplan
