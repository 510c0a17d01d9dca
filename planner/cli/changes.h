// Finds what changed between a base and a head, or says why that cannot be known.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/workspace.h"
#include "support/change.h"

namespace ciplan::cli {

struct Base {
  std::string revision;
  bool from_merge_base = true;  // False compares with the revision itself.
};

// What a fetch could bring that would make a plan exact.
struct Lack {
  std::vector<ObjectId> objects;
  bool history = false;
};

struct FoundBases {
  std::vector<git::Commit> commits;  // Empty if `unknown` is set.
  std::optional<Problem> unknown = {};
};

// A name that does not resolve is bad input. An empty base, zeros, an absent id, and a merge base that
// cannot be proved are `unknown`.
FoundBases find_bases(const Workspace& workspace, const Base& base, const git::Commit& head, Lack& lack);

struct FoundChange {
  ChangedPaths paths;  // With the symlinks that lead to them.
  std::string base = {};
  std::optional<Problem> unknown = {};
  std::vector<Problem> warnings = {};
  Lack lack = {};
};

FoundChange find_change(const Workspace& workspace, const Map& map, const Base& base, const git::Commit& head);

}  // namespace ciplan::cli
