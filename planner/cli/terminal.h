// What the terminal, if there is one, can show.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "report/terminal/text_page.h"

namespace ciplan::cli {

// --long.
Option long_option();

// Of standard output. The width is COLUMNS, or the terminal's, or 80. Reads --long.
Screen output_screen(const Arguments& arguments);

// As `warn`, but on a terminal wrapped at blanks, where it would otherwise break words.
void warn_person(const std::vector<Problem>& warnings);

// One line on standard error, if that is a terminal. It is wiped at the end.
class ProgressBar {
 public:
  ProgressBar(std::string label, size_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void advance();

 private:
  std::string label_;
  size_t total_;
  size_t width_;  // 0 if nothing is shown.
  size_t done_ = 0;
  size_t shown_percent_ = SIZE_MAX;
};

}  // namespace ciplan::cli
