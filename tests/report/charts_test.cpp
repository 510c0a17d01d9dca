#include "report/html/charts.h"

#include <doctest/doctest.h>

namespace ciplan {

TEST_CASE("columns are stacked on a round scale") {
  const std::string svg = stacked_columns({"d\"", {"<a>", "b"}, {"t&", "u"}, {{"low", {5, 0}}, {"high", {15, 10}}}});
  CHECK(svg.starts_with(R"(<svg viewBox="0 0 900 262" role="img" aria-label="d&#34;">)"));
  CHECK(svg.find(R"(<rect class="low" x="70" y="177" width="60" height="55"/>
<rect class="high" x="70" y="12" width="60" height="165"/>
<rect class="high" x="480" y="122" width="60" height="110"/>)") != std::string::npos);
  CHECK(svg.find(">&#60;a&#62;</text>") != std::string::npos);
  CHECK(svg.find("<title>t&#38;</title>") != std::string::npos);
}

TEST_CASE("lines rise from nothing, even if they stay there") {
  CHECK(rising_lines({"d", {"a", "b"}, {"", ""}, {{"s", {100, 400}}}}).find(R"(points="70,232 480,177 890,12")") !=
        std::string::npos);
  CHECK(rising_lines({"d", {"a"}, {""}, {{"s", {0}}}}).find(R"(points="70,232 890,232")") != std::string::npos);
}

}  // namespace ciplan
