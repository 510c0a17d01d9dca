// What a local plan would run, as a plain list for other tools.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/steps/local_plan.h"

namespace ciplan::app {

enum class Listing : uint8_t {
  packages,  // By their names in the map.
  names,     // As their package managers call them.
  roots,
  tasks,
  files,  // The changed files that still exist. With a selector: those that its tasks depend on.
};

struct AffectedRequest {
  LocalRequest local = {};
  std::optional<std::string> selector = {};
  Listing listing = Listing::packages;
  std::optional<std::string> ecosystem = {};  // Only the packages with a manifest of this kind in their root.
  bool staged = false;                        // The head is the index, and the base by default HEAD.
  std::optional<std::string> index_file = {};
};

struct AffectedResult {
  std::vector<std::string> items;  // Each once. Files are sorted, and the others in dependency order.
  std::vector<Problem> warnings;
};

// A package that has no such name or no root is an Error (bad input): a shorter list would skip its work.
AffectedResult affected(const Location& location, const AffectedRequest& request);

}  // namespace ciplan::app
