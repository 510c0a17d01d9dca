// What `ciplan replay` prints for a person. The replay must hold a commit.
#pragma once

#include <string>

#include "engine/explain/tuning.h"
#include "report/terminal/text_page.h"

namespace ciplan {

std::string replay_text(const Map& map, const Tuning& tuning, const std::string& range, const Screen& screen);

}  // namespace ciplan
