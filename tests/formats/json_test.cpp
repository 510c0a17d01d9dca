#include <doctest/doctest.h>

#include "formats/json_reader.h"
#include "formats/json_writer.h"

namespace ciplan {

TEST_CASE("JSON strings are safe in a log, whatever their bytes") {
  CHECK(JsonWriter().string("a\"\\\n\x1b\x7f\u00e9\xc2\x85").take() == "\"a\\\"\\\\\\n\\u001b\\u007f\u00e9\\u0085\"");
  CHECK(JsonWriter().string("#1 ##[error]").take() == R"("#1 \u0023#[error]")");
  CHECK(JsonWriter().string("caf\xe9").take() == R"("caf\\xe9")");
}

TEST_CASE("JSON is written back as it was read, compact or indented") {
  const std::string text = R"({"a":[1,-2.50,{"b":null}],"c":{},"d":[],"e":true})";
  const Value tree = parse_json("f", "\xef\xbb\xbf" + text);
  CHECK(JsonWriter().value(tree).take() == text);
  CHECK(JsonWriter(1).value(tree).take() ==
        "{\n  \"a\": [1, -2.50, {\"b\": null}],\n  \"c\": {},\n  \"d\": [],\n  \"e\": true\n}");
}

TEST_CASE("bad JSON is refused with its place") {
  CHECK_THROWS_WITH(parse_json("f", "{\n \"a\" 1}"), doctest::Contains("f:2:6: error: not valid JSON"));
  CHECK_THROWS_WITH(parse_json("f", ""), doctest::Contains("f:1:1: error: not valid JSON"));
  CHECK_THROWS_WITH(parse_json("f", std::string(100'000, '[')),
                    "f: error: the JSON is nested past the limit of 128 levels\n");
}

}  // namespace ciplan
