#include "cli/command_line.h"
#include "git/objects/crash_guard.h"
#include "system/system.h"

int main(int argc, char** argv) {
  ciplan::system::prepare_streams();
  ciplan::git::guard_against_damaged_packs();
  return static_cast<int>(ciplan::cli::run_command_line({argv + 1, argv + argc}));
}
