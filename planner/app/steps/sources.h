// The files that ciplan reads for their content, from a commit or from disk: the map, its rows, and manifests.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/steps/checkout.h"
#include "ecosystems/source_tree.h"

namespace ciplan::app {

// Where a map is looked for, from the top.
const std::vector<std::string>& map_locations();

// The location's map file, or else the commit's map, or else the default one. Rows files and discovered packages come
// from the commit. Without a commit, everything is read from disk.
Map read_map(const Checkout& checkout, const std::optional<git::Commit>& commit);

// The same text and rows, with the packages of another commit. The map may name packages that this commit lacks, which
// are then retired. A map without `discover` is the same for every commit. Throws an Error (bad input) where the
// commit cannot give a map, as when it lacks a graph file.
Map map_at(const git::Repository& repository, const Map& map, const ObjectId& tree);

// The map of `local_files`.
Map read_local_map(const Checkout& checkout);

// A YAML file on disk; "-" is standard input.
SourceFile read_yaml_file(const std::string& file);

// A YAML file of the repository: from disk if `local_files` are there and it is one of them, or else from the head.
std::optional<SourceFile> find_yaml_file(const Checkout& checkout, const std::string& path);

// Reads from disk, and from HEAD what a sparse checkout left out. The repository must outlive the result.
ecosystems::SourceTree work_sources(const git::Repository& repository, std::vector<std::string> paths);

}  // namespace ciplan::app
