// The text of --help, for 80 columns.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace ciplan::cli {

std::string general_help(const std::vector<Command>& commands);
std::string command_help(const Command& command);

// "ciplan release [OPTIONS] [TAG]".
std::string synopsis(const Command& command);

}  // namespace ciplan::cli
