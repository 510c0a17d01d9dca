#include <doctest/doctest.h>

#include <filesystem>

#include "fuzz/targets.h"
#include "support/files.h"

namespace ciplan::fuzz {

TEST_CASE("the fuzzers' seeds and findings keep every promise") {
  for (const auto& [name, target] : targets()) {
    size_t seeds = 0;
    for (const auto& entry : std::filesystem::directory_iterator(CIPLAN_SOURCE_DIR "/tests/fuzz/seeds/" + name)) {
      const std::string path = entry.path().string();
      const auto check = target;
      CAPTURE(path);
      CHECK_NOTHROW(check(read_file(path)));
      ++seeds;
    }
    CHECK(seeds > 0);
  }
}

}  // namespace ciplan::fuzz
