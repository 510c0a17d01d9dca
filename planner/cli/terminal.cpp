#include "cli/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/console.h"
#include "support/text.h"
#include "system/system.h"

namespace ciplan::cli {
namespace {

constexpr size_t narrowest_screen = 40;

bool obeys_escapes(int descriptor) { return system::is_terminal(descriptor) && environment("TERM") != "dumb"; }

size_t columns_of(int descriptor) {
  const std::string asked = environment("COLUMNS").value_or("");
  if (is_digits(asked) && asked.size() <= 4 && std::stoul(asked) > 0) return std::stoul(asked);
  return system::terminal_columns(descriptor).value_or(Screen().width);
}

Screen screen_of(int descriptor) {
  return {std::max(columns_of(descriptor), narrowest_screen), obeys_escapes(descriptor) && !environment("NO_COLOR")};
}

}  // namespace

Screen output_screen(bool in_full) {
  Screen screen = screen_of(STDOUT_FILENO);
  screen.in_full = in_full;
  return screen;
}

void warn_wrapped(const std::vector<Problem>& warnings) {
  for (const Problem& warning : warnings) {
    if (!system::is_terminal(STDERR_FILENO) || !warning.file.empty()) {
      warn(warning);
      continue;
    }
    constexpr size_t column = 9;
    TextPage page(screen_of(STDERR_FILENO));
    page.item({"warning:", Tone::yellow}, warning.message, 0, column);
    if (!warning.hint.empty()) page.item({"hint:", Tone::faint}, warning.hint, 3, column);
    print_stderr(page.take());
  }
}

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), width_(obeys_escapes(STDERR_FILENO) ? columns_of(STDERR_FILENO) : 0) {}

ProgressBar::~ProgressBar() { wipe(); }

void ProgressBar::wipe() {
  if (std::exchange(shown_percent_, SIZE_MAX) != SIZE_MAX) print_stderr("\r\x1b[K");
}

void ProgressBar::show(size_t done, size_t total) {
  const size_t percent = 100 * done / total;
  if (width_ == 0 || percent == shown_percent_) return;
  shown_percent_ = percent;
  constexpr size_t cells = 30;
  const size_t filled = cells * done / total;
  const std::string line =
      concat(label_, " [", std::string(filled, '='), std::string(cells - filled, ' '), "] ", done, '/', total);
  print_stderr('\r' + line.substr(0, width_ - 1));
  if (done == total) wipe();
}

}  // namespace ciplan::cli
