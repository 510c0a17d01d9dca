// Whether a map makes a change to some file select the work that a dependency on that file calls for.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ecosystems/manifest.h"
#include "engine/plan/classify.h"

namespace ciplan {

// False where a rule makes the file select nothing, or only the tests of its owner.
bool reaches_dependents(const Effect& effect);

class Coverage {
 public:
  explicit Coverage(const Map& map) : map_(map) {}

  // `verdicts` are those of the file. It is enough that the unit owns it, that the unit's dependencies lead
  // to an owner by edges of the right kinds, or that a rule selects the unit.
  bool selects(UnitId unit, ecosystems::Purpose purpose, const std::vector<Verdict>& verdicts);

 private:
  bool reaches(UnitId from, UnitId to, ecosystems::Purpose purpose);
  [[nodiscard]] bool names_work_of(UnitId unit, ecosystems::Purpose purpose, const Effect& effect) const;

  const Map& map_;
  std::optional<UnitId> searched_from_;
  Table<UnitId, std::optional<ecosystems::Purpose>> strongest_;  // By which the last search reached each unit.
};

}  // namespace ciplan
