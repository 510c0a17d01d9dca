// Directories and git repositories that last for one test. Paths are relative to their top.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "git/repository.h"
#include "helpers/process.h"
#include "support/files.h"

namespace ciplan::testing {

class TempDir {
 public:
  // Absolute, with no symlink in it.
  [[nodiscard]] const std::string& path() const { return folder_.path(); }
  [[nodiscard]] std::string path(std::string_view below) const;

  // These two make missing directories, and replace whatever is at the path.
  void write(std::string_view file, std::string_view text) const;
  void symlink(std::string_view link, std::string_view target) const;

  void remove(std::string_view file_or_directory) const;
  [[nodiscard]] std::string read(std::string_view file) const;
  [[nodiscard]] bool exists(std::string_view file) const;

  // Runs here. A relative `options.cwd` is below the top.
  Outcome ciplan(const std::vector<std::string>& args, RunOptions options = {}) const;  // NOLINT(*-use-nodiscard)

 private:
  TemporaryFolder folder_;
};

// NOLINTBEGIN(modernize-use-nodiscard): tests often run these for their effect alone.
class TempRepo : public TempDir {
 public:
  // Empty, on the branch `main`. The flags are for `git init`.
  explicit TempRepo(const std::vector<std::string>& flags = {});

  // Standard output, trimmed. Throws if git fails.
  std::string git(const std::vector<std::string>& args, RunOptions options = {}) const;

  // Commits everything in the work tree, even if that is no change. Returns the id.
  std::string commit(const std::string& message = "change") const;

  // Over file://, so that --depth and --filter work. Any id can be fetched from `origin` later.
  [[nodiscard]] TempRepo clone(const std::vector<std::string>& flags = {}) const;

  [[nodiscard]] git::Repository open() const;

  [[nodiscard]] ObjectId id(const std::string& revision) const;
  [[nodiscard]] ObjectId tree(const std::string& revision = "HEAD") const;

 private:
  explicit TempRepo(TempDir directory);
};
// NOLINTEND(modernize-use-nodiscard)

// The empty directory that stands for the user's home.
const std::string& sealed_home();

// Opens a repository in this process, with the user's and the system's git config out of reach.
git::Repository open_sealed(const std::string& directory, const git::Trust& trust = {});

// Makes libgit2 in this process take this directory for the user's home.
void use_git_home(const std::string& directory);

}  // namespace ciplan::testing
