// Where a command works: the repository, if there is one, and the map. Made from --repo and --config.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "git/links/symlinks.h"
#include "git/repository.h"
#include "map/model.h"

namespace ciplan::cli {

// Where a map is looked for, from the top.
const std::vector<std::string>& map_locations();

class Workspace {
 public:
  // `trusted` is a directory that may belong to another user.
  explicit Workspace(const Arguments& arguments, const std::optional<std::string>& trusted = {});

  // The work tree as plain files, for when its repository cannot be read.
  static Workspace on_disk(const Arguments& arguments);

  [[nodiscard]] bool has_repository() const { return repository_.has_value(); }

  // Throws if there is none.
  [[nodiscard]] const git::Repository& repository() const;

  // The top of the work tree; outside a repository, the directory that was given. Empty if bare.
  [[nodiscard]] std::string top() const;

  // A revision that does not resolve is bad input. `option` is what the message calls it.
  [[nodiscard]] git::Commit commit(const std::string& revision, std::string_view option) const;

  // --head, or else HEAD. Nothing if --head was not given and there is no repository or no commit.
  [[nodiscard]] std::optional<git::Commit> find_head() const;

  // As above, but there must be one.
  [[nodiscard]] git::Commit head() const;

  // --config, or else the commit's map. Rows files come from the commit. Without a commit, everything
  // is read from disk.
  [[nodiscard]] Map load_map(const std::optional<git::Commit>& commit) const;

  // The links of the commit that the map follows.
  [[nodiscard]] git::Symlinks symlinks(const Map& map, const git::Commit& commit) const;

 private:
  Workspace(std::string top, std::optional<std::string> config);

  std::string directory_;
  std::optional<std::string> config_;
  std::optional<std::string> head_revision_;
  std::optional<git::Repository> repository_;
};

}  // namespace ciplan::cli
