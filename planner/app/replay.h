// What today's map would have done on past commits.
#pragma once

#include <functional>
#include <string>

#include "app/steps/checkout.h"
#include "engine/explain/replay.h"

namespace ciplan::app {

struct ReplayRequest {
  std::string range;  // "A..B", or one revision for all its history.
  Settings settings = {};
};

struct ReplayResult {
  Map map;
  Replay replay = {};
};

// Called after each commit.
using Progress = std::function<void(size_t done, size_t total)>;

ReplayResult replay(const Location& location, const ReplayRequest& request, const Warn& warn, const Progress& progress);

}  // namespace ciplan::app
