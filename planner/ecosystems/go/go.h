// Go modules.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem go_ecosystem();

// go.mod and go.work.
void read_go(const SourceTree& tree, Manifest& manifest);

// One for each import, named by the path of the imported package.
std::vector<Requirement> go_imports(const SourceFile& file, std::string_view below_root);

// What `//go:embed` takes in.
std::vector<std::string> go_embeddings(const SourceTree& tree, const SourceFile& file, std::string_view root);

}  // namespace ciplan::ecosystems
