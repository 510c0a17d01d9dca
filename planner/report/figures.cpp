#include "report/figures.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "support/text.h"

namespace ciplan {

std::string with_commas(size_t number) {
  std::string digits = std::to_string(number);
  for (size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string amount(size_t number, std::string_view noun) {
  return concat(with_commas(number), ' ', noun, number == 1 ? "" : "s");
}

std::string rounded_minutes(double minutes) {
  const long long tenths = std::llround(minutes * 10);
  if (tenths < 100 && tenths % 10 != 0) return concat(tenths / 10, '.', tenths % 10);
  return with_commas(static_cast<size_t>(std::llround(minutes)));
}

std::string percent_of(double part, double whole) {
  if (whole <= 0) return {};
  const long long percent = std::llround(100 * part / whole);
  if (percent == 0 && part > 0) return "<1%";
  if (percent == 100 && part < whole * (1 - 1e-9)) return ">99%";
  return concat(percent, '%');
}

std::string calendar_date(int64_t time) {
  constexpr int64_t end_of_9999 = 253'402'300'799;
  const std::chrono::sys_seconds moment{std::chrono::seconds(std::clamp<int64_t>(time, 0, end_of_9999))};
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(moment)};
  const auto two_digits = [](unsigned number) { return concat(number / 10, number % 10); };
  return concat(static_cast<int>(date.year()), '-', two_digits(static_cast<unsigned>(date.month())), '-',
                two_digits(static_cast<unsigned>(date.day())));
}

}  // namespace ciplan
