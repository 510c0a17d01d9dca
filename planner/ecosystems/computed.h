// Names and paths in build files that compute some of their parts, as `${name}/src` does. Each part that cannot be
// known from the text is written as `*`.
#pragma once

#include <string>
#include <string_view>

#include "ecosystems/manifest.h"
#include "support/tree.h"

namespace ciplan::ecosystems {

// Whether two texts could be the same once their `*` are filled in. If that is unclear, they could.
bool may_be_same(std::string_view one, std::string_view other);

// The value for a variable such as Maven's `${basedir}`: the directory, with a mark before it that says that the path
// starts at the top of the repository. It ends in a slash.
std::string from_top(std::string_view directory);

// Whether ciplan can read the glob. Other tools' patterns are not quite ours.
bool is_valid_glob(const std::string& glob);

// Where a path leads that starts with `from_top`, or else in `directory`. Nothing if it leaves the repository.
std::optional<std::string> follow_path(std::string_view directory, std::string_view written);

// Adds a requirement like `use` on the files at a path, which starts with `from_top`, in the manifest's directory, or
// after a `*` in any directory above. A path into what another package builds gives an edge. Unless `use` is certain,
// a folder that holds the package says nothing.
void add_named_path(const Tree& tree, Manifest& manifest, std::string_view written, Requirement use);

}  // namespace ciplan::ecosystems
