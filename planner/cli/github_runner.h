// What GitHub's runner puts in the environment.
#pragma once

#include <string>

#include "github/event.h"

namespace ciplan::cli {

github::Context runner_context();

// Throws an Error (bad input) outside a workflow, or if the payload cannot be read.
github::Event runner_event();

// With a run's number added, the address of its page. Empty if the runner does not say.
std::string runner_run_url();

}  // namespace ciplan::cli
