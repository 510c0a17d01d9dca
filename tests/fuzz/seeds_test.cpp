#include <doctest/doctest.h>

#include <filesystem>

#include "fuzz/targets.h"
#include "support/files.h"

namespace ciplan::fuzz {

TEST_CASE("the fuzzers' seeds and findings keep every promise") {
  using Target = void (*)(std::string_view);
  for (const auto& [name, target] : {std::pair<std::string, Target>{"map", map_target},
                                     {"glob", glob_target},
                                     {"version", version_target},
                                     {"receipts", receipts_target}}) {
    size_t seeds = 0;
    for (const auto& entry : std::filesystem::directory_iterator(CIPLAN_SOURCE_DIR "/tests/fuzz/seeds/" + name)) {
      const std::string path = entry.path().string();
      const Target check = target;
      CAPTURE(path);
      CHECK_NOTHROW(check(read_file(path)));
      ++seeds;
    }
    CHECK(seeds > 0);
  }
}

}  // namespace ciplan::fuzz
