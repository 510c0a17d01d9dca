// Seeded maps and edits over one small set of paths, so that roots, rules and links keep colliding.
#pragma once

#include <random>
#include <string>

#include "engine/plan/plan.h"
#include "helpers/memory_history.h"

namespace ciplan::testing {

class RandomRepository {
 public:
  explicit RandomRepository(uint32_t seed) : random_(seed) {}

  // A valid map with lines, cycles, classes, row filters, `needs` and `with`.
  std::string map_text(bool with_unless);

  std::string path();

  // Writes, deletes, or changes the type or mode of a few files. Links and submodules are among them.
  void edit(MemoryFiles& files, size_t count);

  size_t below(size_t limit) { return random_() % limit; }
  bool one_in(size_t chances) { return below(chances) == 0; }

 private:
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
  std::string package(size_t number);

  std::mt19937 random_;
};

// The changed paths, with the links that lead to them.
ChangedPaths change_between(const git::Repository& repository, const Map& map, const ObjectId& base_tree,
                            const ObjectId& head_tree);

}  // namespace ciplan::testing
