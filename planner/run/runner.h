// Runs the steps of a schedule, one after the other.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "run/findings.h"
#include "run/schedule.h"

namespace ciplan::run {

// An item has the last of these that any of its steps has.
enum class Outcome : uint8_t { nothing_to_do, no_tests, passed, not_run, failed };

struct Result {
  Outcome outcome = Outcome::not_run;
  std::string why = {};  // The cause of a failure.
  double seconds = 0;
};

struct Results {
  std::vector<Result> items;  // As in the schedule.
  int signal = 0;             // The one that stopped the run, or 0.

  [[nodiscard]] bool passed() const;
};

// Each gets the index of a step.
struct Observer {
  std::function<void(size_t step)> starts;
  std::function<void(size_t step)> starts_again;  // Since its trace was cut short.
  std::function<void(size_t step, const Result& result)> ends;
};

// `top` is the work tree's. With a checker, every step but the installs is traced, and an Error (environment) is thrown
// first if that cannot be done.
Results run_schedule(const Schedule& schedule, const std::string& top, const Observer& observer,
                     ReadChecker* checker = nullptr);

}  // namespace ciplan::run
