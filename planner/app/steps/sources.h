// The files that ciplan reads for their content, from a commit or from disk: the map and its rows.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/steps/checkout.h"

namespace ciplan::app {

// Where a map is looked for, from the top.
const std::vector<std::string>& map_locations();

// The location's map file, or else the commit's map, or else the default one. Rows files and discovered packages come
// from the commit. Without a commit, everything is read from disk.
Map read_map(const Checkout& checkout, const std::optional<git::Commit>& commit);

// The map of `local_files`.
Map read_local_map(const Checkout& checkout);

// A map that is not in a file yet. Its rows files and packages come from disk.
Map load_map_text(const Checkout& checkout, const SourceFile& source);

// A YAML file on disk; "-" is standard input.
SourceFile read_yaml_file(const std::string& file);

// A YAML file of the repository: from disk if `local_files` are there and it is one of them, or else from the head.
std::optional<SourceFile> find_yaml_file(const Checkout& checkout, const std::string& path);

}  // namespace ciplan::app
