// `ciplan plan --github`.
#pragma once

#include "cli/command.h"

namespace ciplan::cli {

// Plans for the event, and writes the plan file, the step's summary and its outputs.
Exit plan_for_github(const Arguments& arguments);

}  // namespace ciplan::cli
