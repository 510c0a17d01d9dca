// Where a use case works: the repository, if there is one, its work tree, and its head.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "app/steps/trees.h"
#include "git/links/links_as_files.h"
#include "git/links/symlinks.h"
#include "git/repository.h"
#include "map/model.h"

namespace ciplan::app {

struct Location {
  std::optional<std::string> directory = {};  // Any directory of the repository. Default: the current one.
  std::optional<std::string> map_file = {};   // On disk, in place of the repository's own map.
  std::optional<std::string> head = {};       // Default: HEAD.
  std::optional<std::string> git_directory =
      {};  // Tried if no directory is given and the current one has no repository.
  git::Trust trust = {};
  bool can_fetch = false;                          // The caller will fetch what a partial clone lacks, and ask again.
  std::optional<git::References> references = {};  // Used only if the repository keeps its own in a reftable.
};

// For the use cases that take long, or that can fail after a warning that explains the failure.
using Warn = std::function<void(const Problem& warning)>;

// Which files stand for the head: its commit's, or those on disk, uncommitted work included.
enum class HeadFiles : uint8_t { committed, on_disk };

class Checkout {
 public:
  explicit Checkout(Location location);

  // The work tree as plain files, for when its repository cannot be read.
  static Checkout without_repository(Location location);

  [[nodiscard]] const Location& location() const { return location_; }
  [[nodiscard]] bool has_repository() const { return repository_.has_value(); }

  // Throws if there is none.
  [[nodiscard]] const git::Repository& repository() const;

  // The top of the work tree; outside a repository, the directory that was given. Empty if bare.
  [[nodiscard]] std::string top() const;

  // What a developer means: the files on disk, unless a head is named or the repository is bare.
  [[nodiscard]] HeadFiles local_files() const;

  // A revision that does not resolve is bad input. `role` is what the message calls it.
  [[nodiscard]] git::Commit commit(const std::string& revision, std::string_view role) const;

  // Nothing if no head is named, and there is no repository or no commit.
  [[nodiscard]] std::optional<git::Commit> find_head() const;

  // As above, but there must be one.
  [[nodiscard]] git::Commit head() const;

  // Starts reading the commit's trees for `symlinks`, on another thread. This must not be moved afterwards.
  void start_symlink_search(const git::Commit& commit) const;

  // This must not be moved afterwards. It stops `start_symlink_search`, since a Tree knows its links.
  [[nodiscard]] Trees& trees() const;

  // Without a commit, the files on disk.
  [[nodiscard]] std::shared_ptr<const Tree> files(const std::optional<git::Commit>& commit) const;

  // This must not be moved afterwards.
  [[nodiscard]] const std::shared_ptr<const git::LinksAsFiles>& links_as_files() const;

  // The links of the commit that the map follows.
  [[nodiscard]] git::Symlinks symlinks(const Map& map, const git::Commit& commit) const;

 private:
  Checkout() = default;

  Location location_;
  std::optional<git::Repository> repository_;
  mutable ObjectId searched_tree_;
  mutable std::unique_ptr<git::SymlinkSearch> search_;
  mutable std::unique_ptr<Trees> trees_;
  mutable std::shared_ptr<const git::LinksAsFiles> links_as_files_;
};

}  // namespace ciplan::app
