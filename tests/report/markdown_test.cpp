#include "report/markdown/markdown.h"

#include <doctest/doctest.h>

namespace ciplan {
namespace {

TEST_CASE("markdown: text stays text") {
  CHECK(markdown_text("lib/a-b.c: 1. x") == "lib/a-b.c: 1. x");
  CHECK(markdown_text("![a](b) *c* _d_ ~e~ `f` $g$ | \\") == R"(\!\[a\](b) \*c\* \_d\_ \~e\~ \`f\` \$g\$ \| \\)");
  CHECK(markdown_text("<b>&lt;") == "&lt;b&gt;&amp;lt;");
  CHECK(markdown_text("a\n# b\xff") == R"(a\\x0a\# b\\xff)");
  CHECK(markdown_text("https://a.invalid www.b.invalid") == R"(https\://a.invalid www\.b.invalid)");
  CHECK(markdown_text("    - a") == R"(\- a)");
  CHECK(markdown_text("12. a") == R"(12\. a)");
}

TEST_CASE("markdown: code") {
  CHECK(markdown_code("@scope/a_b") == "`@scope/a_b`");
  CHECK(markdown_code("a`|</code>") == R"(<code>a\`\|&lt;/code&gt;</code>)");
}

}  // namespace
}  // namespace ciplan
