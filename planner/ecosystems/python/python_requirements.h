// Requirements as pip reads them: PEP 508 strings, paths, and files of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/manifest.h"
#include "ecosystems/source_tree.h"

namespace ciplan::manifests {

// PEP 503: "My_Pkg.core" is "my-pkg-core".
std::string normalize_python_name(std::string_view name);

// The names in the brackets of "name[a, b]>=1".
std::vector<std::string> extras_asked_by(std::string_view text);

// Adds one requirement, which takes its need and extra from `pattern`. Throws an Error if the text is none.
void add_python_requirement(const SourceFile& file, Place place, std::string_view text, const Requirement& pattern,
                            Manifest& manifest);

// The same for each line of a file, and of the files that it includes. A missing file is a warning.
void add_requirements_file(const SourceTree& tree, const std::string& path, const Requirement& pattern,
                           Manifest& manifest);

}  // namespace ciplan::manifests
