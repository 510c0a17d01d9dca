#include "formats/json.h"

#include <doctest/doctest.h>

#include "formats/json_output.h"
#include "support/text.h"

namespace ciplan {

TEST_CASE("JSON strings are safe in a log, whatever their bytes") {
  CHECK(json_string("a\"\\\n\x1b\x7f\u00e9\xc2\x85\u00a0") == "\"a\\\"\\\\\\n\\u001b\\u007f\u00e9\\u0085\u00a0\"");
  CHECK(json_string("#1 ###[error]") == R"("#1 #\u0023#[error]")");
  CHECK(json_string("caf\xe9") == R"("caf\\xe9")");
  CHECK(json_text(Json{{"\xff##[", Json::array({"\xed\xa0\x80"})}}) == R"({"\\xff\u0023#[":["\\xed\\xa0\\x80"]})");
}

TEST_CASE("JSON is written back as it was read, in each layout") {
  const std::string text = R"({"z":[1,-2.5,{"b":null}],"c":{},"d":[",\n"],"e":true})";
  const Value tree = parse_json("f", "\xef\xbb\xbf" + text);
  CHECK(json_text(tree) == text);
  CHECK(json_text(tree, JsonLayout::spaced) == R"({"z": [1, -2.5, {"b": null}], "c": {}, "d": [",\n"], "e": true})");
  CHECK(json_text(tree["z"].items[2], JsonLayout::indented) == "{\n  \"b\": null\n}");
}

TEST_CASE("a document has an item to a line, or is compact") {
  const auto written = [](JsonLayout layout) {
    JsonDocument document("it", "", layout);
    document.add("a", {1, "["});
    document.add_list("none", std::vector<int>());
    document.open_object("b");
    document.add_list("c", std::vector{1, 2}, [](int number) { return Json{{"n", number}}; });
    return document.finish();
  };
  CHECK(written(JsonLayout::compact) == R"({"a":[1,"["],"none":[],"b":{"c":[{"n":1},{"n":2}]}})");
  CHECK(written(JsonLayout::indented) == R"({
  "a": [1, "["],
  "none": [],
  "b": {
    "c": [
      {"n": 1},
      {"n": 2}
    ]
  }
}
)");
}

TEST_CASE("a document stops at the size of the largest file that can be read") {
  JsonDocument document("the plan", "ask for less");
  const auto nest = [&] {
    for (int depth = 0; depth < 17'000; ++depth) document.open_list("a");  // Indentation is the fastest filling.
  };
  CHECK_THROWS_WITH(nest(), "ciplan: error: the plan would pass the limit of 256 MiB\n  hint: ask for less\n");
}

TEST_CASE("JSON values and keys have places, and numbers keep their text") {
  const Value tree = parse_json({"f", "\n{ \"a\\\"\": [3.10,-0\n, [7]],\n\t\"b\" :\n null}"});
  const auto shown = [](const Value& value) {
    return concat(value.place.line, ':', value.place.column, ' ', value.text);
  };
  const Value& list = tree["a\""];
  CHECK(shown(tree) == "2:1 ");
  CHECK(shown(list.items.at(0)) == "2:11 3.10");
  CHECK(shown(list.items.at(1)) == "2:16 -0");
  CHECK(shown(list.items.at(2).items.at(0)) == "3:4 7");
  CHECK(shown(tree["b"]) == "5:2 ");
  CHECK(concat(tree["b"].key_place.line, ':', tree["b"].key_place.column) == "4:2");
  CHECK(shown(parse_json({"f", "12"})) == "1:1 12");
}

TEST_CASE("items of lists can be taken as they are read") {
  std::vector<std::string> offered;
  const auto take = [&](std::span<const std::string_view> keys, const Value& item) {
    offered.push_back(concat(join({keys.begin(), keys.end()}, "."), '=', json_text(item)));
    return keys.size() == 2;
  };
  CHECK(json_text(parse_json("f", R"({"a": {"b": [1, {"c": [2]}]}, "d": [3]})", take)) == R"({"a":{"b":[]},"d":[3]})");
  CHECK(join(offered, " ") == R"(a.b=1 a.b..c=2 a.b={"c":[2]} d=3)");
}

TEST_CASE("bad JSON is refused with its place") {
  CHECK_THROWS_WITH(parse_json("f", "{\n \"a\" 1}"), doctest::Contains("f:2:6: error: not valid JSON"));
  CHECK_THROWS_WITH(parse_json("f", ""), doctest::Contains("f:1:1: error: not valid JSON"));
  CHECK_THROWS_WITH(parse_json("f", std::string(100'000, '[')),
                    "f: error: the JSON is nested past the limit of 128 levels\n");
}

}  // namespace ciplan
