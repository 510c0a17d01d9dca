// Starts programs, one at a time, and ends them with ciplan. No other file starts one.
#pragma once

#include <map>
#include <string>
#include <system_error>
#include <vector>

namespace ciplan::system {

// How long a program has to obey a signal, before it is killed.
constexpr unsigned seconds_to_stop = 5;

struct Ending {
  int status = 0;
  int signal = 0;                // The one that ended it, or 0.
  std::error_code failure = {};  // Why it could not be started, or waited for.
  std::string missing = {};      // The program that is not on PATH, if that is why.

  [[nodiscard]] bool is_success() const { return status == 0 && signal == 0 && !failure; }
};

// While one of these lives, SIGINT, SIGTERM and SIGHUP, or Ctrl-C on Windows, go to the running program and all that it
// has started. A second signal kills them at once.
class Processes {
 public:
  Processes();
  Processes(const Processes&) = delete;
  Processes& operator=(const Processes&) = delete;
  ~Processes();

  // `words` are a program, on PATH or by its path from `directory`, and its arguments. It shares ciplan's output, and
  // gets no input, so that no test runner waits for a key or watches for edits. `variables` are added to ciplan's own.
  static Ending run(std::vector<std::string> words, const std::string& directory,
                    const std::map<std::string, std::string>& variables = {});

  // 0 if none came.
  static int caught_signal();
};

// Ends ciplan as the signal would have, so that its caller knows that it was stopped.
[[noreturn]] void exit_by_signal(int signal);

}  // namespace ciplan::system
