// The command line as a whole: running it, and describing it.
#pragma once

#include <string>
#include <vector>

#include "cli/help.h"
#include "support/error.h"

namespace ciplan::cli {

// Runs the command that the words after the program's name ask for, and reports any failure.
Exit run_command_line(const std::vector<std::string>& words);

// What the parser knows, for the help, the manual page and the shell completions.
ProgramHelp describe_program();

}  // namespace ciplan::cli
