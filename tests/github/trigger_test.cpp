#include "github/trigger.h"

#include <doctest/doctest.h>

#include "support/error.h"

namespace ciplan::github {
namespace {

TEST_CASE("event: only GitHub's own merge is the test merge") {
  const Trigger trigger = parse_trigger({"pull_request", "merge", "refs/pull/1/merge", "main"}, "e",
                                        R"({"pull_request": {"head": {"sha": "tip"}}})");
  CHECK(trigger.target == "main");
  CHECK(trigger.is_test_merge("merge", {"base", "tip"}));
  CHECK(!trigger.is_test_merge("tip", {"earlier", "base"}));
  CHECK(!trigger.is_test_merge("later", {"other", "tip"}));
  CHECK(!trigger.is_test_merge("merge", {"base"}));
  CHECK(!trigger.is_test_merge("merge", {"base", "other"}));

  const Trigger bare = parse_trigger(trigger.context, "e", "{}");
  CHECK(bare.is_test_merge("merge", {"base", "tip"}));
  CHECK(!bare.is_test_merge("tip", {"earlier", "base"}));
}

TEST_CASE("event: what was pushed") {
  const auto pushed = [](const char* payload) {
    return parse_trigger({"push", "sha", "refs/heads/a/b"}, "e", payload);
  };
  CHECK(pushed("{}").name == "a/b");
  CHECK(pushed(R"({"ref": "refs/heads/refs/tags/v1"})").kind == TriggerKind::push);
  CHECK(pushed(R"({"ref": "refs/tags/@scope/x@1.0.0", "after": "a tag object"})").name == "@scope/x@1.0.0");
  CHECK(pushed(R"({"after": "0000000000000000000000000000000000000000"})").kind == TriggerKind::deletion);
  CHECK(parse_trigger({"delete"}, "e", R"({"ref": "old"})").kind == TriggerKind::deletion);
  CHECK_THROWS_AS(pushed("[]"), Error);
  CHECK_THROWS_AS(parse_trigger({"push"}, "e", "{}"), Error);
  CHECK_THROWS_AS(parse_trigger({"release"}, "e", "{}"), Error);
}

}  // namespace
}  // namespace ciplan::github
