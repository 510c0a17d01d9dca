#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "cli/console.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

constexpr size_t narrowest_screen = 40;

bool obeys_escapes(int descriptor) { return isatty(descriptor) == 1 && environment("TERM") != "dumb"; }

size_t columns_of(int descriptor) {
  const std::string asked = environment("COLUMNS").value_or("");
  if (is_digits(asked) && asked.size() <= 4 && std::stoul(asked) > 0) return std::stoul(asked);
  winsize size = {};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : Screen().width;
}

}  // namespace

Option long_option() { return {"--long", "", "Cut no list short."}; }

Screen output_screen(const Arguments& arguments) {
  return {std::max(columns_of(STDOUT_FILENO), narrowest_screen),
          obeys_escapes(STDOUT_FILENO) && !environment("NO_COLOR"), arguments.has("--long")};
}

ProgressBar::ProgressBar(std::string label, size_t total)
    : label_(std::move(label)), total_(total), width_(obeys_escapes(STDERR_FILENO) ? columns_of(STDERR_FILENO) : 0) {}

ProgressBar::~ProgressBar() {
  if (shown_percent_ != SIZE_MAX) tell("\r\x1b[K");
}

void ProgressBar::advance() {
  const size_t percent = 100 * ++done_ / total_;
  if (width_ == 0 || percent == shown_percent_) return;
  shown_percent_ = percent;
  constexpr size_t cells = 30;
  const size_t filled = cells * done_ / total_;
  const std::string line =
      concat(label_, " [", std::string(filled, '='), std::string(cells - filled, ' '), "] ", done_, '/', total_);
  tell('\r' + line.substr(0, width_ - 1));
}

}  // namespace ciplan::cli
