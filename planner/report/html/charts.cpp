#include "report/html/charts.h"

#include <algorithm>
#include <cmath>

#include "report/figures.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr double plot_left = 70;
constexpr double plot_width = 820;
constexpr double plot_top = 12;
constexpr double plot_height = 220;

// The scales, the grid and the tips that both kinds of chart have.
class ChartFrame {
 public:
  // The grid's step is 1, 2 or 5 times a power of ten.
  ChartFrame(const Chart& chart, double highest) : chart_(chart) {
    for (int round = 0; step_ * 5 < highest; ++round) step_ *= round % 3 == 1 ? 2.5 : 2;
    lines_ = std::max(1, static_cast<int>(std::ceil(highest / step_)));
  }

  [[nodiscard]] double slot() const { return plot_width / static_cast<double>(chart_.labels.size()); }
  [[nodiscard]] double x(size_t index) const { return plot_left + (slot() * static_cast<double>(index)); }
  [[nodiscard]] double y(double value) const { return plot_top + (plot_height * (1 - (value / (step_ * lines_)))); }

  [[nodiscard]] std::string around(const std::string& marks) const {
    std::string out =
        concat(R"(<svg viewBox="0 0 900 262" role="img" aria-label=")", html_text(chart_.description), "\">\n");
    for (int line = 0; line <= lines_; ++line) {
      const double height = y(step_ * line);
      out +=
          concat(R"(<path class="grid" d="M)", to_tenths(plot_left), ' ', to_tenths(height), 'h', to_tenths(plot_width),
                 "\"/>", tick(plot_left - 8, height + 4, "end", rounded_minutes(step_ * line)));
    }
    const size_t count = chart_.labels.size();
    const size_t stride = (count + 5) / 6;
    for (size_t at = 0; at < count && x(at) + 80 <= plot_left + plot_width; at += stride) {
      if (at == 0 || chart_.labels[at] != chart_.labels[at - stride])
        out += tick(x(at), y(0) + 20, "start", chart_.labels[at]);
    }
    out += marks;
    for (size_t at = 0; at < count; ++at) {
      out += concat(box("tip", x(at), plot_top, slot(), plot_height), "><title>", html_text(chart_.tips[at]),
                    "</title></rect>\n");
    }
    return out + "</svg>\n";
  }

  // The tag is left open.
  static std::string box(std::string_view css_class, double left, double top, double width, double height) {
    return concat("<rect class=\"", css_class, "\" x=\"", to_tenths(left), "\" y=\"", to_tenths(top), "\" width=\"",
                  to_tenths(width), "\" height=\"", to_tenths(height), '"');
  }

 private:
  static std::string tick(double left, double top, std::string_view anchor, std::string_view text) {
    return concat(R"(<text class="tick" x=")", to_tenths(left), "\" y=\"", to_tenths(top), "\" text-anchor=\"", anchor,
                  "\">", html_text(text), "</text>\n");
  }

  const Chart& chart_;
  double step_ = 1;
  int lines_;
};

}  // namespace

std::string stacked_columns(const Chart& chart) {
  std::vector<double> tops(chart.labels.size());
  for (const Chart::Series& series : chart.series)
    std::ranges::transform(tops, series.values, tops.begin(), std::plus());
  const ChartFrame frame(chart, std::ranges::max(tops));
  const double width = std::min(frame.slot() * 0.8, 60.0);
  std::string marks;
  for (size_t at = 0; at < tops.size(); ++at) {
    double below = 0;
    for (const Chart::Series& series : chart.series) {
      if (series.values[at] == 0) continue;
      const double above = below + series.values[at];
      marks += ChartFrame::box(series.css_class, frame.x(at), frame.y(above), width, frame.y(below) - frame.y(above));
      marks += "/>\n";
      below = above;
    }
  }
  return frame.around(marks);
}

std::string rising_lines(const Chart& chart) {
  double highest = 0;
  for (const Chart::Series& series : chart.series) highest = std::max(highest, series.values.back());
  const ChartFrame frame(chart, highest);
  std::string marks;
  for (const Chart::Series& series : chart.series) {
    marks += concat("<polyline class=\"", series.css_class, "\" points=\"", to_tenths(frame.x(0)), ',',
                    to_tenths(frame.y(0)));
    for (size_t at = 0; at < series.values.size(); ++at)
      marks += concat(' ', to_tenths(frame.x(at + 1)), ',', to_tenths(frame.y(series.values[at])));
    marks += "\"/>\n";
  }
  return frame.around(marks);
}

std::string html_text(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) {
    const bool is_markup = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    out += is_markup ? concat("&#", int{c}, ';') : std::string(1, c);
  }
  return out;
}

std::string to_tenths(double number) {
  const long long tenths = std::llround(std::max(number, 0.0) * 10);
  return concat(tenths / 10, tenths % 10 == 0 ? "" : concat('.', tenths % 10));
}

}  // namespace ciplan
