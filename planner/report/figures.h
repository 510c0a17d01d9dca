// Numbers and dates as people read them, whatever the locale and the time zone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ciplan {

// "12,345".
std::string with_commas(size_t number);

// "1 job", "12,345 jobs".
std::string amount(size_t number, std::string_view noun);

// Whole from ten on, and to a tenth below that.
std::string rounded_minutes(double minutes);

// "42%". Only none is "0%" and only all is "100%". Empty if the whole is nothing.
std::string percent_of(double part, double whole);

// "2026-07-23", in UTC, from seconds since 1970.
std::string calendar_date(int64_t time);

}  // namespace ciplan
