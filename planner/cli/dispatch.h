#pragma once

#include <string>
#include <vector>

#include "support/error.h"

namespace ciplan::cli {

// Runs the command that the words after the program's name ask for, and reports any failure.
Exit dispatch(std::vector<std::string> words);

}  // namespace ciplan::cli
