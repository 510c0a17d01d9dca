// The part of `lint_map` that finds globs with no effect.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "map/model.h"
#include "support/change.h"

namespace ciplan {

// Warnings for rules and globs that match nothing, or only what earlier rules decide.
std::vector<Problem> lint_globs(const Map& map, const ChangedPaths& files);

std::span<const ChangedPath> files_below(const ChangedPaths& files, std::string_view directory);

// Whether the directory is a symlink or a submodule, or lies in one, so that the list cannot say what it holds.
bool hides_its_files(const ChangedPaths& files, std::string_view directory);

}  // namespace ciplan
