// A plan as JSON, as schemas/plan.schema.json describes it.
#pragma once

#include <string>

#include "engine/plan/plan.h"
#include "formats/json_writer.h"

namespace ciplan {

constexpr int plan_format_version = 1;

// One task or job to a line, with a final line feed.
std::string plan_json(const Map& map, const Plan& plan);

// Parts of the above.
void write_matrices(JsonWriter& json, const Map& map, const Plan& plan);
void write_releases(JsonWriter& json, const Map& map, const Plan& plan);

// A chain longer than `longest_chain` has its middle left out.
void write_reason(JsonWriter& json, const Map& map, const Plan& plan, const Reason& reason, size_t longest_chain);

// The place, the message and the hint on one line.
std::string warning_text(const Problem& warning);

}  // namespace ciplan
