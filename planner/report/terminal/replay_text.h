// A replay for a person.
#pragma once

#include <string>

#include "engine/explain/tuning.h"
#include "report/terminal/text_page.h"

namespace ciplan {

std::string replay_text(const Map& map, const Tuning& tuning, const std::string& range, const Screen& screen);

}  // namespace ciplan
