#include "cli/console.h"

#include <unistd.h>

#include <cstdlib>
#include <ctime>

#include "support/files.h"

namespace ciplan::cli {

void print(std::string_view text) { write_stream(STDOUT_FILENO, "standard output", text); }

void print_and_exit(std::string_view text) {
  print(text);
  std::exit(static_cast<int>(Exit::done));
}

void tell(std::string_view text) {
  try {
    write_stream(STDERR_FILENO, "standard error", text);
  } catch (const Error&) {
    return;
  }
}

void warn(const Problem& warning) { tell(render(warning, "warning")); }

void warn(const std::vector<Problem>& warnings) {
  for (const Problem& warning : warnings) warn(warning);
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

int64_t now() { return std::time(nullptr); }

}  // namespace ciplan::cli
