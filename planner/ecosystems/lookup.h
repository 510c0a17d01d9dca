// Looks for files as build tools do: in a directory, and then in each one above it, up to the top of the repository.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/manifest.h"
#include "support/tree.h"

namespace ciplan::ecosystems {

// Whether a file or a folder has this path.
bool is_in_tree(const Tree& tree, std::string_view path);

// The path of each file or folder with one of these names. The nearest come first, in the order of the names.
std::vector<std::string> find_all_above(const Tree& tree, std::string_view directory,
                                        std::initializer_list<std::string_view> names);

// The nearest file or folder of this name, if there is one.
std::optional<std::string> find_above(const Tree& tree, std::string_view directory, std::string_view name);

// The nearest file of this name, or null.
const ListedFile* find_file_above(const Tree& tree, std::string_view directory, std::string_view name);

// Makes the manifest require each file or folder of this name, from its own directory up. See `Requirement::claims`.
void add_settings_above(const Tree& tree, Manifest& manifest, std::string_view name, bool claims = false);

}  // namespace ciplan::ecosystems
