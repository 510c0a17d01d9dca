// Which files a command reads, as strace sees it.
#pragma once

#include <istream>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/files.h"

namespace ciplan::run {

struct Trace {
  // The files that were opened for reading, or started. A package manager's own look at manifests, lockfiles and the
  // tests of other packages is left out; the same file counts if any other process reads it.
  std::set<std::string> reads = {};
  bool is_whole = false;  // Whether strace followed the command to its end.
};

// Only files below `top` count, as paths from there. `top` is absolute, with no symlink in it.
Trace read_log(std::istream& log, const std::string& top);

// Owns the file that strace writes to.
class Strace {
 public:
  // Throws an Error (environment) that says what is needed, if strace cannot trace here.
  explicit Strace(const std::string& top);

  [[nodiscard]] std::vector<std::string> around(const std::vector<std::string>& words) const;

  // Of the last command. Nothing if strace left no log of it.
  [[nodiscard]] std::optional<Trace> take_trace() const;

 private:
  TemporaryFolder folder_;
  std::string top_;
  std::string log_;
};

}  // namespace ciplan::run
