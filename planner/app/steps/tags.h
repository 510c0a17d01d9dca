// What a tag releases, and what must hold in its commit before anything is released.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/steps/changes.h"
#include "engine/release/tags.h"

namespace ciplan::app {

struct Tag {
  enum class Use : uint8_t {
    lookup,   // Only the map is asked. The tag need not exist.
    trial,    // The head must be fit to release. A tag on another commit is a warning.
    release,  // The same, but that is an error.
  };

  std::string name;  // With or without "refs/tags/".
  Use use = Use::lookup;
  std::optional<std::vector<std::string>> remote_tags = {};  // All of them, so that `latest` is beyond doubt.
};

struct TagReleases {
  std::string tag;  // Its short name.
  std::vector<Release> releases = {};
  std::vector<Problem> warnings = {};
  Lack lack = {};
};

// Throws an Error: bad input if the tag releases nothing, and refused, with each missing root and each notes file that
// is missing or blank, if the head is not fit. Only a lookup can do without a head.
TagReleases find_releases(const Checkout& checkout, const Map& map, const Tag& tag,
                          const std::optional<git::Commit>& head);

std::string short_tag_name(const std::string& name);

enum class NotesState : uint8_t { written, blank, missing };

// Symlinks are followed. A blob that a partial clone lacks is git::NotFetched.
NotesState find_notes(const git::Repository& repository, const ObjectId& tree, const std::string& path);

}  // namespace ciplan::app
