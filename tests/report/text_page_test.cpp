#include "report/terminal/text_page.h"

#include <doctest/doctest.h>

namespace ciplan {

TEST_CASE("a paragraph wraps at blanks, and keeps a long word whole") {
  TextPage page({.width = 12});
  page.blank_line();
  page.paragraph("one two three a/very/long/path end", Tone::strong, 2);
  page.blank_line();
  page.blank_line();
  page.item({"key"}, "aa bb cc", 1, 6);
  page.item({"longer"}, "x", 1, 6);
  CHECK(page.take() == "  one two\n  three\n  a/very/long/path\n  end\n\n key  aa bb\n      cc\n longer\n      x\n");
}

TEST_CASE("wrapping cannot start a line with a workflow command") {
  TextPage page({.width = 10});
  page.paragraph("12345678 ::error::x \x1b[2J");
  CHECK(page.take() == "12345678\n\\x3a:error::x\n\\x1b[2J\n");
}

TEST_CASE("a table aligns by what is seen, and ends no line in blanks") {
  TextPage page({.colour = true});
  page.table({{{"日本", Tone::green}, {"1"}, {""}}, {{"a\n"}, {"22"}, {"z"}}}, "lr");
  CHECK(page.take() == "\x1b[32m日本\x1b[0m    1\na\\x0a  22  z\n");
}

TEST_CASE("a table's text is wrapped in its column, or goes below its row") {
  const auto shown = [](const Screen& screen) {
    TextPage page(screen);
    page.table_with_texts({{{"n"}}, {{"one"}}, {{"two"}}},
                          {"text", "words that take two lines", "a/path/that/is/too/long/for/it"});
    return page.take();
  };
  CHECK(shown({.width = 25}) ==
        "n    text\none  words that take two\n     lines\ntwo\n  a/path/that/is/too/long/for/it\n");
  CHECK(shown({.width = 24}) == "n\none\n  words that take two\n  lines\ntwo\n  a/path/that/is/too/long/for/it\n");
  CHECK(shown({.width = 24, .in_full = true}) ==
        "n    text\none  words that take two lines\ntwo  a/path/that/is/too/long/for/it\n");
}

TEST_CASE("the width of a text is that of what is seen") {
  CHECK(screen_width("e\u0301\xff") == 5);
  CHECK(screen_width("\u2705\u0e01\u0e34") == 3);
}

}  // namespace ciplan
