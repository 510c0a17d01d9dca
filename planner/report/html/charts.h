// Charts as inline SVG. They hold no colours: a series is a CSS class, as are `grid` and `tick`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ciplan {

struct Chart {
  struct Series {
    std::string css_class;
    std::vector<double> values;  // One for each label, none negative.
  };

  std::string description;          // For those who cannot see it.
  std::vector<std::string> labels;  // Along the bottom; only a few are shown. At least one.
  std::vector<std::string> tips;    // One for each label, shown under the pointer.
  std::vector<Series> series;
};

std::string stacked_columns(const Chart& chart);

// Running totals: each line starts from nothing.
std::string rising_lines(const Chart& chart);

// Printable, and safe in an element and in a quoted attribute.
std::string html_text(std::string_view text);

// A coordinate or a CSS length, to a tenth.
std::string to_tenths(double number);

}  // namespace ciplan
