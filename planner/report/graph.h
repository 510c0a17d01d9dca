// The units of a map as a drawing. An arrow leads from a unit to one that it depends on. Names are
// escaped, so the text is safe to print, and to put in a Markdown fence.
#pragma once

#include <cstdint>
#include <string>

#include "engine/plan/plan.h"

namespace ciplan {

enum class GraphFormat : uint8_t { mermaid, dot };

struct GraphLimits {
  size_t edges = SIZE_MAX;
  size_t characters = SIZE_MAX;
};

// Past these, Mermaid shows an error in place of the drawing.
constexpr GraphLimits mermaid_limits = {500, 50'000};

struct GraphOptions {
  GraphFormat format = GraphFormat::mermaid;
  const Plan* plan = nullptr;  // Marks the units that changed, that run something, and whose artifacts are used.
  bool only_affected = false;  // Leaves out the units that the plan does not mark.
  GraphLimits limits = {};
};

struct Drawing {
  std::string text;      // With a final line feed, and no fence.
  std::string left_out;  // "12 of 40 packages are not drawn", if the limits cut any. The drawing says so too.
};

// Over a limit it keeps the affected units; of too many of those, the nearest to the change.
Drawing draw_graph(const Map& map, const GraphOptions& options = {});

}  // namespace ciplan
