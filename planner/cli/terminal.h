// What the terminal, if there is one, can show.
#pragma once

#include <string>
#include <vector>

#include "report/terminal/text_page.h"
#include "support/error.h"

namespace ciplan::cli {

// Of standard output. The width is COLUMNS, or the terminal's, or 80.
Screen output_screen(bool in_full);

// As `warn`, but on a terminal wrapped at blanks, where it would otherwise break words.
void warn_wrapped(const std::vector<Problem>& warnings);

// One line on standard error, if that is a terminal. It is wiped at the end.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(size_t done, size_t total);

 private:
  void wipe();

  std::string label_;
  size_t width_;  // 0 if nothing is shown.
  size_t shown_percent_ = SIZE_MAX;
};

}  // namespace ciplan::cli
