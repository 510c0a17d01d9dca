// Runs programs, sealed off from the user: an empty home, no git config, fixed names and dates, and none
// of the variables of a CI service.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ciplan::testing {

struct Outcome {
  int exit = 0;  // 128 plus the number, after a signal.
  std::string out;
  std::string err;
};

struct RunOptions {
  std::string cwd = {};                         // Empty: the sealed home, which is in no repository.
  std::map<std::string, std::string> env = {};  // Added to the sealed variables, or in their place.
  std::string input = {};
};

// No shell is involved. Throws if the program cannot be started.
Outcome run(const std::vector<std::string>& argv, const RunOptions& options = {});

// The ciplan that was built with these tests.
Outcome ciplan(const std::vector<std::string>& args, const RunOptions& options = {});

}  // namespace ciplan::testing
