// The receipts file, as schemas/receipts.schema.json describes it.
#pragma once

#include <string>
#include <string_view>

#include "engine/plan/receipts.h"
#include "support/error.h"

namespace ciplan {

constexpr int receipts_format_version = 1;
constexpr size_t max_run_id_bytes = 255;

std::string receipts_json(const Receipts& receipts);

// All or nothing: throws an Error (bad input) if any part is damaged, or the version is another.
Receipts parse_receipts(std::string_view file_name, std::string_view bytes);

}  // namespace ciplan
