// What a change to a lockfile means for each member of a workspace. Each member gets a digest of all that it installs,
// so a change selects only the members whose digest differs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ecosystems/lockfile.h"

namespace ciplan::ecosystems {

// A member's closure is all that it installs, directly or not, and through other members too.
// Where a package lies, and the order of the file, play no part.
class Closures {
 public:
  // Nothing if the lockfile is not understood. The file's name is its path from the top.
  static std::optional<Closures> read(const SourceFile& file);

  // For a lockfile that does not list the members: a copy that has them, with edges from their manifests. What the root
  // asks of third parties is installed for every member.
  [[nodiscard]] Closures with_requirements_of(const Manifest& root, const std::vector<const Manifest*>& members) const;

  [[nodiscard]] const Lockfile& lockfile() const { return lockfile_; }

  // A digest of what concerns every member: the root's closure, the settings, and entries that no member leads to.
  [[nodiscard]] const Digest& shared() const { return shared_; }

  // Nothing if the lockfile does not list the package, so that any change to the file may concern it.
  [[nodiscard]] std::optional<Digest> of(const Manifest& member) const;

 private:
  friend class LockfileChange;

  Closures(std::string path, Lockfile lockfile);
  [[nodiscard]] std::optional<uint32_t> entry_of(const Manifest& member) const;

  std::string path_;
  Lockfile lockfile_;
  std::vector<Digest> digests_;  // By entry.
  Digest shared_ = {};
};

// Two versions of one lockfile, which must outlive it. A cause reads as "zod 3.1 to 3.2 in pnpm-lock.yaml".
class LockfileChange {
 public:
  LockfileChange(const Closures& before, const Closures& after) : before_(before), after_(after) {}

  // Nothing exactly if `shared` is the same, and `of` is known and the same.
  std::optional<std::string> cause_for(const Manifest& member);

 private:
  using Pair = std::pair<uint32_t, uint32_t>;

  std::string search(Pair start);
  std::optional<std::string> compare_edges(Pair pair, std::vector<Pair>& differing) const;

  const Closures& before_;
  const Closures& after_;
  std::map<Pair, std::string> known_;
};

}  // namespace ciplan::ecosystems
