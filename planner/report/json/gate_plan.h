// Reads back what the gate needs of a plan's JSON. Fields that earlier releases did not write may be absent.
#pragma once

#include <string_view>

#include "engine/plan/gate.h"

namespace ciplan {

// Takes a plan of any size that `plan_json` writes. Throws an Error (bad input) if it is damaged.
GatePlan parse_gate_plan(std::string_view file_name, std::string_view bytes);

}  // namespace ciplan
