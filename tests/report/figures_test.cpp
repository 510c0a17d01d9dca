#include "report/figures.h"

#include <doctest/doctest.h>

namespace ciplan {

TEST_CASE("figures are written for people") {
  CHECK(with_commas(999) == "999");
  CHECK(with_commas(1234567) == "1,234,567");
  CHECK(amount(1, "job") == "1 job");
  CHECK(amount(1000, "job") == "1,000 jobs");
  CHECK(rounded_minutes(0.25) == "0.3");
  CHECK(rounded_minutes(9.99) == "10");
  CHECK(rounded_minutes(1200.4) == "1,200");
  CHECK(calendar_date(1700000000) == "2023-11-14");
  CHECK(calendar_date(-5) == "1970-01-01");
  CHECK(calendar_date(INT64_MAX) == "9999-12-31");
}

TEST_CASE("only none is 0% and only all is 100%") {
  CHECK(percent_of(0, 1000) == "0%");
  CHECK(percent_of(1, 1000) == "<1%");
  CHECK(percent_of(999, 1000) == ">99%");
  CHECK(percent_of(1000, 1000) == "100%");
  CHECK(percent_of(3, 2) == "150%");
  CHECK(percent_of(0, 0).empty());
}

}  // namespace ciplan
