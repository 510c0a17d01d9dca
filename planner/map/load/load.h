// From YAML to a checked map. Any mistake is an Error (bad input) that lists all that could be found.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "map/model.h"

namespace ciplan {

// Gives the parsed rows file at a path in the repository, or nothing if there is none. The result
// must outlive the loading.
struct ParsedFile {
  SourceFile source;
  Value document;
};
using RowsFiles = std::function<const ParsedFile*(const std::string& path)>;

Map load_map(const SourceFile& file, const RowsFiles& rows_files = {});

// For a document that was already parsed from `file`, and perhaps changed since.
Map load_map(const SourceFile& file, Value document, const RowsFiles& rows_files = {},
             std::vector<Problem> earlier_mistakes = {});

}  // namespace ciplan
