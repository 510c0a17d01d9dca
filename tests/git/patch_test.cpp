#include "git/history/patch.h"

#include <doctest/doctest.h>

#include "helpers/memory_history.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

using namespace std::string_literals;

TEST_CASE("a patch has full ids, quoted names and git's marks") {
  testing::MemoryHistory memory;
  const FileVersion before = {FileMode::file, memory.blob("one\ntwo")};
  const FileVersion after = {FileMode::executable, memory.blob("one\n2\n")};
  CHECK(PatchMaker(memory.repository()).patch({{"x\n\"", before, after}}) ==
        concat(R"(diff --git "a/x\012\042" "b/x\012\042")", "\nold mode 100644\nnew mode 100755\nindex ",
               before.id.hex(), "..", after.id.hex(), R"(
--- "a/x\012\042"
+++ "b/x\012\042"
@@ -1,2 +1,2 @@
 one
-two
\ No newline at end of file
+2
)"));
}

TEST_CASE("a merge is refused for a conflict and for binary content") {
  testing::MemoryHistory memory;
  PatchMaker maker(memory.repository());
  const auto merge = [&](const std::string& ancestor, const std::string& ours, const std::string& theirs) {
    return maker.merge(memory.blob(ancestor), memory.blob(ours), memory.blob(theirs));
  };
  CHECK(merge("1\n2\n3\n", "a\n2\n3\n", "1\n2\nc\n") == memory.blob("a\n2\nc\n"));
  CHECK(merge("1\n", "", "") == memory.blob(""));
  CHECK_FALSE(merge("1\n", "a\n", "b\n"));
  CHECK_FALSE(merge("1\n\0\n3\n"s, "a\n\0\n3\n"s, "1\n\0\nc\n"s));
}

}  // namespace
}  // namespace ciplan::git
