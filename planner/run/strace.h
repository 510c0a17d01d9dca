// Which files a command reads, as strace sees it.
#pragma once

#include <istream>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/files.h"

namespace ciplan::run {

// The files below `top` that the log shows opened for reading, or started, as paths from there. A package manager's
// own look at manifests, lockfiles and the tests of other packages is left out; the same file counts if any other
// process reads it. `top` is absolute, with no symlink in it.
std::set<std::string> reads_in_log(std::istream& log, const std::string& top);

// Owns the file that strace writes to.
class Strace {
 public:
  // Throws an Error (environment) that says what is needed, if strace cannot trace here.
  explicit Strace(const std::string& top);

  [[nodiscard]] std::vector<std::string> around(const std::vector<std::string>& words) const;

  // Of the last command. Nothing if strace left no log of it.
  [[nodiscard]] std::optional<std::set<std::string>> take_reads() const;

 private:
  TemporaryFolder folder_;
  std::string top_;
  std::string log_;
};

}  // namespace ciplan::run
