// system.h on Linux and macOS.
#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "system/system.h"

namespace ciplan::system {
namespace {

void (*crash_handler)() = nullptr;
struct sigaction earlier_crash_action = {};

void on_crash(int signal) {
  crash_handler();
  sigaction(signal, &earlier_crash_action, nullptr);  // The fault then happens again.
}

}  // namespace

const bool backslash_separates_paths = false;
const bool files_have_execute_bit = true;

void prepare_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

std::string long_path(const std::string& path) { return path; }

int open_file(const std::string& path, int flags) { return open(path.c_str(), flags | O_CLOEXEC, 0666); }

bool is_disk_full(int error) { return error == ENOSPC || error == EDQUOT; }

bool is_terminal(int descriptor) { return isatty(descriptor) == 1; }

std::optional<size_t> terminal_columns(int descriptor) {
  winsize size = {};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

std::string current_user() { return std::to_string(geteuid()); }

std::optional<std::string> owner_of(const std::string& path) {
  struct stat status = {};
  if (lstat(path.c_str(), &status) != 0) return std::nullopt;
  return std::to_string(status.st_uid);
}

std::shared_ptr<void> lock_directory(const std::string& path) {
  DIR* directory = opendir(path.c_str());
  if (directory == nullptr) return nullptr;
  std::shared_ptr<DIR> lock(directory, closedir);
  if (flock(dirfd(directory), LOCK_EX) != 0) return nullptr;
  return lock;
}

void call_on_crash(void (*handler)()) {
  crash_handler = handler;
  struct sigaction action = {};
  action.sa_handler = on_crash;
  sigaction(SIGSEGV, &action, &earlier_crash_action);
}

}  // namespace ciplan::system
