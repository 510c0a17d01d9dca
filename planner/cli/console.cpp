#include "cli/console.h"

#include <unistd.h>

#include <chrono>
#include <cstdlib>

#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {

void print(std::string_view text) { write_stream(STDOUT_FILENO, "standard output", text); }

void print_and_exit(std::string_view text) {
  print(text);
  std::exit(static_cast<int>(Exit::done));
}

void print_stderr(std::string_view text) {
  try {
    write_stream(STDERR_FILENO, "standard error", text);
  } catch (const Error&) {
    return;
  }
}

void warn(const Problem& warning) { print_stderr(render(warning, "warning")); }

void warn(const std::vector<Problem>& warnings) {
  for (const Problem& warning : warnings) warn(warning);
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

bool is_in_ci() { return lowercase(environment("CI").value_or("false")) != "false"; }

app::Location location_from_environment() {
  return {.git_directory = environment("GIT_DIR"), .trust = {.sudo_user = environment("SUDO_UID")}};
}

app::Location with_runner_checkout_trusted(app::Location location) {
  std::vector<std::string>& trusted = location.trust.safe_directories;
  if (const auto directory = environment("GITHUB_WORKSPACE"))
    trusted.insert(trusted.end(), {*directory, *directory + "/*"});
  return location;
}

Moment now() {
  const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
  const int64_t milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(since_1970).count();
  return {milliseconds / 1000, milliseconds % 1000};
}

}  // namespace ciplan::cli
