#include <doctest/doctest.h>

#include <filesystem>

#include "fuzz/targets.h"
#include "support/files.h"

namespace ciplan::fuzz {

TEST_CASE("the fuzzers' seeds keep every promise, and only those named 'refused-*' are refused") {
  for (const auto& [name, target] : targets()) {
    size_t accepted = 0;
    for (const auto& entry : std::filesystem::directory_iterator(CIPLAN_SOURCE_DIR "/tests/fuzz/seeds/" + name)) {
      const std::string path = entry.path().string();
      const bool is_valid = !entry.path().filename().string().starts_with("refused-");
      CAPTURE(path);
      CHECK(target(read_file(path)) == is_valid);
      if (is_valid) ++accepted;
    }
    CHECK(accepted > 0);
  }
}

}  // namespace ciplan::fuzz
