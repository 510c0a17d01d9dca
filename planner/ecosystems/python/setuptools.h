// The two files that setuptools reads besides pyproject.toml.
#pragma once

#include "ecosystems/manifest.h"
#include "ecosystems/source_tree.h"

namespace ciplan::manifests {

void read_setup_cfg(const SourceTree& tree, const SourceFile& file, Manifest& manifest);

// Never runs the script. It takes the strings given to `setup`, directly or through variables, and warns
// where a list is computed.
void read_setup_py(const SourceFile& file, Manifest& manifest);

}  // namespace ciplan::manifests
