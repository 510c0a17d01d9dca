#include "ecosystems/lookup.h"

#include <doctest/doctest.h>

#include "helpers/manifests.h"
#include "support/text.h"

namespace ciplan::testing {

TEST_CASE("a file is looked for in a directory and above it, the nearest first") {
  const Tree tree = tree_of({{"x", ""}, {"y", ""}, {"a/y", ""}, {"a/b/x/inner", ""}, {"a/b/c/x", ""}});
  CHECK(join(ecosystems::find_all_above(tree, "a/b", {"x", "y"}), " ") == "a/b/x a/y x y");
  CHECK(ecosystems::find_above(tree, "a/b", "x") == "a/b/x");
  CHECK(ecosystems::find_file_above(tree, "a/b", "x") == tree.find("x"));
  CHECK(ecosystems::find_file_above(tree, "a/b", "z") == nullptr);
}

}  // namespace ciplan::testing
