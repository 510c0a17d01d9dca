// One program for all targets, since compiling them with the sanitizers is slow. FUZZ_TARGET picks one.
#include <cstdlib>
#include <map>

#include "fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace ciplan::fuzz;
  static const std::map<std::string_view, void (*)(std::string_view)> targets = {
      {"map", map_target}, {"glob", glob_target}, {"version", version_target}, {"receipts", receipts_target}};
  static const char* const name = std::getenv("FUZZ_TARGET");
  targets.at(name == nullptr ? "map" : name)({reinterpret_cast<const char*>(data), size});
  return 0;
}
