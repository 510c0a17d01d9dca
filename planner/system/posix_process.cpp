// process.h on Linux and macOS.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "system/process.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): no header of macOS declares it.

namespace ciplan::system {
namespace {

constexpr std::array<int, 3> stop_signals = {SIGINT, SIGTERM, SIGHUP};

// NOLINTBEGIN(*-avoid-non-const-global-variables): a signal's handler can reach nothing else.
std::atomic<pid_t> running_group = 0;
std::atomic<int> first_signal = 0;
// NOLINTEND(*-avoid-non-const-global-variables)

void pass_signal_on(int signal) {
  const int earlier_errno = errno;
  int none = 0;
  const bool is_first = first_signal.compare_exchange_strong(none, signal);
  if (is_first) alarm(seconds_to_stop);
  if (const pid_t group = running_group; group != 0) kill(-group, is_first ? signal : SIGKILL);
  errno = earlier_errno;
}

// A signal that ciplan was told to ignore, as by nohup, stays ignored.
void handle_stop_signals(void (*handler)(int)) {
  for (const int signal : stop_signals) {
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  alarm(0);
  std::signal(SIGALRM, handler);
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!variables.contains(std::string(text.substr(0, text.find('='))))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : variables) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// In a session of its own, so that one signal reaches all that it starts. Returns the system's error number.
int start_program(std::vector<std::string> words, const std::string& directory, std::vector<std::string> environment,
                  pid_t& child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  sigset_t ignored_by_ciplan;
  sigemptyset(&ignored_by_ciplan);
  sigaddset(&ignored_by_ciplan, SIGPIPE);
  sigaddset(&ignored_by_ciplan, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_by_ciplan);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&child, words[0].c_str(), &actions, &attributes, pointers_to(words).data(),
                                 pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// The program may end before those that it started.
void end_rest_of_group(pid_t group) {
  constexpr unsigned looks_a_second = 20;
  for (unsigned look = 0; look < seconds_to_stop * looks_a_second && kill(-group, 0) == 0; ++look)
    std::this_thread::sleep_for(std::chrono::milliseconds(1000 / looks_a_second));
  kill(-group, SIGKILL);
}

}  // namespace

Processes::Processes() { handle_stop_signals(pass_signal_on); }

Processes::~Processes() { handle_stop_signals(SIG_DFL); }

int Processes::caught_signal() { return first_signal; }

Ending Processes::run(std::vector<std::string> words, const std::string& directory,
                      const std::map<std::string, std::string>& variables) {
  const std::string program = words[0];
  // macOS looks for a relative program before it changes the directory.
  if (program.find('/') != std::string::npos) words[0] = std::filesystem::path(directory) / program;
  std::map<std::string, std::string> all_variables = variables;
  all_variables["PWD"] = directory;
  pid_t child = 0;
  if (const int error = start_program(std::move(words), directory, environment_with(all_variables), child); error != 0)
    return {.failure = {error, std::generic_category()}, .missing = error == ENOENT ? program : ""};
  running_group = child;
  if (first_signal != 0) kill(-child, first_signal);  // It came while the program was starting.
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(child, &status, 0)) < 0 && errno == EINTR) continue;
  const int error = errno;
  if (first_signal != 0) end_rest_of_group(child);
  running_group = 0;
  if (ended < 0) return {.failure = {error, std::generic_category()}};
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)} : Ending{.status = WEXITSTATUS(status)};
}

void exit_by_signal(int signal) {
  std::raise(signal);
  std::exit(128 + signal);  // The signal is blocked.
}

}  // namespace ciplan::system
