#include "cli/console.h"

#include <unistd.h>

#include <cstdlib>
#include <ctime>

#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

git::Trust trust_from_environment() {
  git::Trust trust;
  const auto small_number = [](const char* name) -> std::optional<uint32_t> {
    const std::string text = environment(name).value_or("");
    return is_digits(text) && text.size() <= 9 ? std::optional(static_cast<uint32_t>(std::stoul(text))) : std::nullopt;
  };
  trust.sudo_user = small_number("SUDO_UID");
  for (uint32_t at = 0; at < small_number("GIT_CONFIG_COUNT").value_or(0); ++at) {
    const std::optional<std::string> key = environment(concat("GIT_CONFIG_KEY_", at).c_str());
    if (!key) break;
    if (lowercase(*key) == "safe.directory")
      trust.safe_directories.push_back(environment(concat("GIT_CONFIG_VALUE_", at).c_str()).value_or(""));
  }
  return trust;
}

}  // namespace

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

app::Location location_from_environment() {
  return {.git_directory = environment("GIT_DIR"), .trust = trust_from_environment()};
}

app::Location trusting_runner(app::Location location) {
  std::vector<std::string>& trusted = location.trust.safe_directories;
  if (const auto directory = environment("GITHUB_WORKSPACE"))
    trusted.insert(trusted.end(), {*directory, *directory + "/*"});
  return location;
}

int64_t now() { return std::time(nullptr); }

}  // namespace ciplan::cli
