// What today's map would have done on past commits, and what another would have saved.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/steps/checkout.h"
#include "engine/explain/tuning.h"

namespace ciplan::app {

struct ReplayRequest {
  std::string range;  // "A..B", or one revision for all its history.
  Settings settings = {};
  std::optional<std::string> compare = {};  // A second map, on disk.
};

struct ReplayResult {
  Map map;
  Tuning tuning = {};
};

// Each is called after each commit of its pass.
struct ReplayProgress {
  std::function<void(size_t done, size_t total)> replaying;
  std::function<void(size_t done, size_t total)> measuring;
};

ReplayResult replay(const Location& location, const ReplayRequest& request, const Warn& warn,
                    const ReplayProgress& progress);

}  // namespace ciplan::app
