#include "git/objects/crash_guard.h"

#include <unistd.h>

#include <csignal>
#include <string_view>

#include "support/error.h"

namespace ciplan::git {
namespace {

volatile std::sig_atomic_t is_reading_object = 0;
struct sigaction earlier_action = {};

void on_crash(int signal) {
  if (is_reading_object == 0) {
    sigaction(signal, &earlier_action, nullptr);
    return;  // The fault then happens again.
  }
  constexpr std::string_view message =
      "ciplan: error: the repository is damaged: a pack or its index is corrupt\n"
      "  hint: run git fsck, or clone it again\n";
  [[maybe_unused]] const ssize_t nothing_more_to_do = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Exit::environment));
}

}  // namespace

void guard_against_damaged_packs() {
  struct sigaction action = {};
  action.sa_handler = on_crash;
  sigaction(SIGSEGV, &action, &earlier_action);
}

ReadingObject::ReadingObject() { is_reading_object = 1; }
ReadingObject::~ReadingObject() { is_reading_object = 0; }

}  // namespace ciplan::git
