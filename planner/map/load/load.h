// From YAML to a checked map. Any mistake is an Error (bad input) that lists all that could be found.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "map/load/found.h"
#include "map/model.h"
#include "support/change.h"

namespace ciplan {

// Gives the parsed rows file at a path in the repository, or nothing if there is none. The result
// must outlive the loading.
struct ParsedFile {
  SourceFile source;
  Value document;
};
using RowsFiles = std::function<const ParsedFile*(const std::string& path)>;

// The commit in which `discover` looks. Each function is called only if the map needs it.
struct CommitView {
  std::function<const std::vector<ListedFile>&()> list_files;  // Sorted by path.
  RowsFiles graph_files;
  // `where` is null for everywhere. `roots` are those that the map has by other means.
  std::function<Found(const GlobList* where, std::vector<std::string> roots)> read_manifests;
  // Packages of a later commit. The map may name one that this commit lacks, which then counts as retired.
  std::vector<std::string> later_packages = {};
};

// What a map with `discover` was loaded from.
struct MapOrigin {
  SourceFile source;
  std::map<std::string, ParsedFile> rows_files;
  std::vector<ListedFile> files;
  std::set<std::string> read;  // The files whose content discovery asked for, and the links on the way.
};

Map load_map(const SourceFile& file, const RowsFiles& rows_files = {}, const CommitView* commit = nullptr);

// For a document that was already parsed from `file`, and perhaps changed since.
Map load_map(const SourceFile& file, Value document, const RowsFiles& rows_files = {},
             std::vector<Problem> earlier_mistakes = {}, const CommitView* commit = nullptr);

}  // namespace ciplan
