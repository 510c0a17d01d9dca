// Finds drift: changes that were made on one line of a package and not on its other lines, its siblings. Files are
// compared by mode and object id, so none is read.
#pragma once

#include <string>
#include <vector>

#include "engine/release/line_roots.h"

namespace ciplan {

struct DriftFinding {
  enum class Kind : uint8_t {
    shared_missing,  // Under `shared`: `lines` have it and `others` do not.
    shared_differs,  // Under `shared`: `lines` have one version, and `others` do not have that one.
    diverged,        // It was the same on all of these, and is no longer. It changed on `lines`.
    one_sided,       // It differed already, and changed on `lines` but not on `others`.
    added,           // It is new on `lines`, and `others` lack it. With no `others`, the new files differ.
  };

  Kind kind;
  PackageId package;
  std::string file;  // Below the roots.
  std::string path;  // From the top, on the first of `lines`.
  std::vector<LineId> lines;
  std::vector<LineId> others;
  bool deleted = false;  // On all of `lines`.
};

enum class DriftSeverity : uint8_t { error, warning, note };

// The most severe first, then by package and file.
std::vector<DriftFinding> compare_lines(const Map& map, const std::vector<PackageRoots>& packages);

// What `compare_lines` could not look at: a root that is new or absent, a `shared` glob that matches nothing.
std::vector<Problem> drift_gaps(const Map& map, const std::vector<PackageRoots>& packages);

// Whether the change adds the notes of a release here. They belong to one line, and are no drift.
bool is_new_notes(const Map& map, PackageId package, const LineRoot& root, std::string_view file);

DriftSeverity severity_of(const DriftFinding& finding);

// One printable line that starts with the path. It is not escaped for Markdown.
std::string drift_text(const Map& map, const DriftFinding& finding);

std::string_view name_of(DriftFinding::Kind kind);
std::string_view name_of(DriftSeverity severity);

struct DriftReport {
  std::string base;  // Commit ids. The base is empty if the change is not known.
  std::string head;
  std::vector<DriftFinding> findings = {};
  std::vector<Problem> warnings = {};
};

}  // namespace ciplan
