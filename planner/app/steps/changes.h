// Finds what changed between a base and a head, or says why that cannot be known.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "app/steps/checkout.h"
#include "support/change.h"

namespace ciplan::app {

struct Base {
  std::string revision;
  bool from_merge_base = true;  // False compares with the revision itself.

  friend bool operator==(const Base&, const Base&) = default;
};

// What the clone lacks for an exact plan. The action fetches it, and plans again.
struct FetchList {
  std::set<std::string> branches = {};  // Of `origin`.
  std::set<ObjectId> commits = {};
  std::set<std::pair<ObjectId, ObjectId>> histories = {};  // Of a head and a base, back to where they meet.
  std::set<ObjectId> objects = {};                         // Trees and blobs.
  bool tags = false;
  std::string pull_request = {};  // The number of one whose record is wanted.

  void add(const FetchList& more);
  void add_absent(const git::NotFetched& absent);  // With all the other files that discovery lacked.
  void add_targets(const git::Symlinks& links);
  [[nodiscard]] bool empty() const;
};

struct Change {
  ChangedPaths paths = {};
  std::vector<git::Commit> bases = {};  // Newest first. Empty if no commit is compared with.
  std::optional<Problem> unknown = {};  // Why the paths cannot be known.
  std::vector<Problem> warnings = {};
  FetchList to_fetch = {};
};

// A change whose paths are not looked for. A name that does not resolve is bad input. An empty base, zeros, an absent
// id, and a merge base that cannot be proved are `unknown`.
Change find_bases(const Checkout& checkout, const Base& base, const git::Commit& head);

// With its paths, and the symlinks that lead to them. A map with `discover` must be that of the head's files, and the
// paths then hold the consequences of what is discovered differently in the base. For `of_base`, see
// `compare_discovery`.
Change find_change(const Checkout& checkout, const Map& map, const Base& base, const git::Commit& head,
                   HeadFiles files = HeadFiles::committed, const Map* of_base = nullptr);

}  // namespace ciplan::app
