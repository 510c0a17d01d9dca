// What a tag, or all the tags of a commit, release.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/steps/changes.h"
#include "engine/release/tags.h"

namespace ciplan::app {

// Every tag of the remote, with its commit where that is known.
using RemoteTags = std::map<std::string, std::optional<ObjectId>>;

struct Tag {
  enum class Use : uint8_t {
    lookup,   // Only the map is asked. The tag need not exist.
    release,  // The head must be fit to release, and the tag on no other commit.
  };

  std::optional<std::string> name;  // With or without "refs/tags/". Nothing stands for all the tags of the head.
  Use use = Use::lookup;
  std::optional<RemoteTags> remote_tags = {};  // They settle `latest`, and the tags of the head.
  std::optional<git::Commit> map_commit = {};  // Where the map is from, if not from the head.
};

struct TagReleases {
  std::vector<std::string> tags = {};  // Their short names.
  std::vector<Release> releases = {};
  std::map<UnitId, std::string> former_roots = {};  // Where the head has units whose roots it lacks.
  std::vector<Problem> warnings = {};

  // So that the plan's jobs name those directories.
  void move_roots(Map& map) const;
};

// Throws an Error: bad input if a tag releases nothing and is not ignored, or is on another commit, and as
// `check_releases` does if the head is not fit. Only a lookup can do without a head. `to_fetch` is added to even then,
// since a fetch may mend the failure.
TagReleases find_releases(const Checkout& checkout, const Map& map, const Tag& tag,
                          const std::optional<git::Commit>& head, FetchList* to_fetch = nullptr);

std::string short_tag_name(const std::string& name);

}  // namespace ciplan::app
