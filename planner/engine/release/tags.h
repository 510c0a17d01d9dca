// What a tag releases: the packages whose `release.tag` it fits, on the line whose series has its version. The tags
// that exist are given by the caller, since nothing here reads a repository.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/release/tag_index.h"
#include "map/model.h"

namespace ciplan {

struct Release {
  PackageId package;
  std::optional<LineId> line;  // Absent for a package without lines, and with `by_line: false`.
  std::vector<UnitId> units;
  std::optional<std::string> root;  // With several, that of the current line.
  std::string tag;
  std::string version;
  bool prerelease = false;
  bool post_release = false;
  bool latest = false;
  std::string notes = {};         // A path; empty if the map asks for none.
  std::string notes_commit = {};  // Set if they were found in another commit than the tagged one.
};

// In the order of the map; nothing for a tag under `ignore_tags`. Throws an Error (bad input), with the forms that
// would work, if any other tag releases nothing, or belongs to a retired line.
std::vector<Release> resolve_tag(const TagIndex& index, std::string_view tag);
std::vector<Release> resolve_tag(const Map& map, std::string_view tag,
                                 const std::vector<std::string>& existing_tags = {});

// Whether the tag is meant as a release: what stands for the version in some template starts with a digit.
bool is_meant_as_release(const TagIndex& index, std::string_view tag);

// The existing tags in which no version can be read, but whose first numbers are above the release's.
std::vector<std::string> unreadable_tags_above(const TagIndex& index, const Release& release);

// Each package after those that it depends on, and its versions ascending. In a cycle, test edges give way.
void sort_by_dependencies(const Map& map, std::vector<Release>& releases);

// What `former_roots` gives for the unit, in its order.
std::vector<std::string> former_roots_of(const Map& map, UnitId unit);

// The version in a tag, if the tag fits the template and the scheme.
std::optional<Version> version_in_tag(const ReleaseRule& rule, std::string_view tag);

// The units, retired ones too, that a version of a package with `release` belongs to. By line, these
// are those with the longest series that fits; more than one means that the map cannot tell.
std::vector<UnitId> units_for_version(const Map& map, PackageId package, const Version& version);

// Empty if the rule has no notes.
std::string notes_path(const ReleaseRule& rule, const std::optional<std::string>& root, std::string_view version);

// Whether `notes_path` gives this path for some version, and another path for another version.
bool is_notes_of_a_version(const ReleaseRule& rule, const std::string& root, std::string_view path);

}  // namespace ciplan
