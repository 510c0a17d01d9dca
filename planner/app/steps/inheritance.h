// What packages take from their workspace's files: dependencies, catalog entries, the version, and for a
// program what the lockfile pins.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/release/pending.h"
#include "git/repository.h"
#include "support/tree.h"

namespace ciplan::app {

// Who inherits what is taken from the head. All that it is given must outlive it.
class Inheritance {
 public:
  Inheritance(const git::Repository& repository, const Tree& head, const discover::Discovered& found);

  // The entries that differ between two trees. One in a blob that a partial clone lacks counts as changed.
  [[nodiscard]] std::vector<InheritedChange> changes(const ChangedPaths& changed, const ObjectId& before,
                                                     const ObjectId& after) const;

  // Those that hold an entry which some manifest inherits.
  [[nodiscard]] std::vector<std::string> files() const;

  // About the head's manifests that could not be read.
  [[nodiscard]] const std::optional<Problem>& warning() const { return warning_; }

 private:
  struct Entry {
    std::vector<std::string> keys;  // That lead to it in its file.
    std::vector<std::string> inheritors;
  };

  void compare_locked(const std::string& file, const ObjectId& before, const ObjectId& after,
                      std::vector<InheritedChange>& changes) const;
  void compare(const std::string& file, const ObjectId& before, const ObjectId& after,
               std::vector<InheritedChange>& changes) const;

  const git::Repository& repository_;
  std::map<std::string, std::vector<Entry>> entries_;                         // By file.
  std::map<std::string, std::vector<const ecosystems::Manifest*>> programs_;  // By lockfile.
  std::optional<Problem> warning_;
};

}  // namespace ciplan::app
