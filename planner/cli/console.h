// The process's streams, environment and clock. A command builds its whole result before it prints
// any of it, so that a failure leaves standard output empty.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/steps/checkout.h"
#include "engine/plan/receipts.h"
#include "support/error.h"

namespace ciplan::cli {

// As given: what came from outside must already be `printable`, or JSON. Throws if it cannot be written.
void print(std::string_view text);

// The same, then ends the process as done, which spares freeing a large map and plan piece by piece.
[[noreturn]] void print_and_exit(std::string_view text);

// To standard error. A failure to write there is ignored, since it could not be reported.
void print_stderr(std::string_view text);
void warn(const Problem& warning);
void warn(const std::vector<Problem>& warnings);

// Nothing if it is unset or empty.
std::optional<std::string> environment(const char* name);

// As the variable CI says.
bool is_in_ci();

// With what GIT_DIR and SUDO_UID say.
app::Location location_from_environment();

// In a job's container, the checkout that the runner made belongs to another user.
app::Location with_runner_checkout_trusted(app::Location location);

// Seconds since 1970.
Moment now();

}  // namespace ciplan::cli
