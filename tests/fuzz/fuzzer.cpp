// One program for all targets, since compiling them with the sanitizers is slow. FUZZ_TARGET picks one.
#include <cstdlib>

#include "fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("FUZZ_TARGET");
  ciplan::fuzz::targets().at(name == nullptr ? "map" : name)({reinterpret_cast<const char*>(data), size});
  return 0;
}
