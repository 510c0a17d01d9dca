#include "github/event.h"

#include <doctest/doctest.h>

#include "support/error.h"

namespace ciplan::github {
namespace {

TEST_CASE("event: only GitHub's own merge is the test merge") {
  const Event event = parse_event({"pull_request", "merge", "refs/pull/1/merge", "main"}, "e",
                                  R"({"pull_request": {"head": {"sha": "tip"}}})");
  CHECK(event.target == "main");
  CHECK(event.is_test_merge("merge", {"base", "tip"}));
  CHECK(!event.is_test_merge("tip", {"earlier", "base"}));
  CHECK(!event.is_test_merge("later", {"other", "tip"}));
  CHECK(!event.is_test_merge("merge", {"base"}));
  CHECK(!event.is_test_merge("merge", {"base", "other"}));

  const Event bare = parse_event(event.context, "e", "{}");
  CHECK(bare.is_test_merge("merge", {"base", "tip"}));
  CHECK(!bare.is_test_merge("tip", {"earlier", "base"}));
}

TEST_CASE("event: what was pushed") {
  const auto pushed = [](const char* payload) { return parse_event({"push", "sha", "refs/heads/a/b"}, "e", payload); };
  CHECK(pushed("{}").name == "a/b");
  CHECK(pushed(R"({"ref": "refs/heads/refs/tags/v1"})").kind == EventKind::push);
  CHECK(pushed(R"({"ref": "refs/tags/@scope/x@1.0.0", "after": "a tag object"})").name == "@scope/x@1.0.0");
  CHECK(pushed(R"({"after": "0000000000000000000000000000000000000000"})").kind == EventKind::deletion);
  CHECK(parse_event({"delete"}, "e", R"({"ref": "old"})").kind == EventKind::deletion);
  CHECK_THROWS_AS(pushed("[]"), Error);
  CHECK_THROWS_AS(parse_event({"push"}, "e", "{}"), Error);
  CHECK_THROWS_AS(parse_event({"release"}, "e", "{}"), Error);
}

}  // namespace
}  // namespace ciplan::github
