// What GitHub's runner puts in the environment.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "github/trigger.h"

namespace ciplan::github {

// A variable that is unset or empty is absent.
struct Runner {
  Context context = {};
  std::optional<std::string> event_file = {};
  std::optional<std::string> output_file = {};
  std::optional<std::string> summary_file = {};
  std::optional<std::string> temporary_directory = {};
  std::string run_url = {};  // With a run's number added, the address of its page. Empty if the runner does not say.
};

Runner read_runner(const std::function<std::optional<std::string>(const char* name)>& variable);

// Throws an Error (bad input) outside a workflow, or if the payload cannot be read.
Trigger read_trigger(const Runner& runner);

}  // namespace ciplan::github
