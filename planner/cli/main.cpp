#include <csignal>

#include "cli/command_line.h"
#include "git/objects/crash_guard.h"

int main(int argc, char** argv) {
  // A closed pipe or a full quota is then an error that can be named, not a silent death.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  ciplan::git::guard_against_damaged_packs();
  return static_cast<int>(ciplan::cli::run_command_line({argv + 1, argv + argc}));
}
