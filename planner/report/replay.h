// What the text, the JSON and the web page of a replay share. It must hold a commit.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/explain/replay.h"

namespace ciplan {

constexpr std::array<ReplayMode, 3> replay_modes = {ReplayMode::full, ReplayMode::selective, ReplayMode::nothing};
constexpr std::array<std::string_view, 3> replay_strategies = {"everything", "by diff", "with receipts"};

// One quantity under each of `replay_strategies`.
struct ReplayMeasure {
  std::string name;
  std::array<double, 3> values;
};

// Jobs, minutes and task runs, and then the runs of each task name.
std::vector<ReplayMeasure> replay_measures(const Map& map, const Replay& replay);
constexpr size_t overall_measures = 3;

// "866 commits, 2025-07-30 to 2026-07-23"
std::string replay_span(const Replay& replay);

// "no owner", "rule, line 12" or "map or rows".
std::string forcing_cause(const ForcingPath& forcing);

// What the figures assume, a sentence or two each.
std::vector<std::string> replay_assumptions(const Map& map, const Replay& replay);

}  // namespace ciplan
