#include <doctest/doctest.h>

#include <random>

#include "fuzz/targets.h"
#include "helpers/maps.h"

namespace ciplan::testing {

TEST_CASE("the shortcut takes the shipped maps") {
  for (const char* path :
       {"config/cuda-python.yml", "examples/cuda-python/ci/test-matrix.yml", "tests/fuzz/seeds/yaml/every-form"}) {
    const SourceFile file{path, project_file(path)};
    const std::optional<Value> quick = parse_yaml_by_shortcut(file);
    REQUIRE_MESSAGE(quick.has_value(), file.name);
    CHECK(fuzz::is_same_tree(*quick, parse_yaml_by_library(file)));
  }
}

TEST_CASE("after random edits, the shortcut reads what yaml-cpp reads or gives up") {
  const std::string original = project_file("tests/fuzz/seeds/yaml/every-form");
  constexpr std::string_view characters = "     \n\n\n::--,,[]{}#&*!|>'\"?%@`~\\\tab1.<";
  std::mt19937 random(1);
  size_t taken = 0;
  for (int round = 0; round < 5'000; ++round) {
    std::string text = original;
    for (size_t edits = 1 + (random() % 3); edits > 0; --edits) {
      const size_t at = random() % text.size();
      const size_t removed = random() % 3;
      const size_t added = random() % 3;
      text.replace(at, removed, added, characters[random() % characters.size()]);
    }
    CAPTURE(text);
    REQUIRE_NOTHROW(fuzz::yaml_target(text));
    taken += parse_yaml_by_shortcut({"f", text}) ? 1U : 0U;
  }
  CHECK(taken > 500);
}

}  // namespace ciplan::testing
