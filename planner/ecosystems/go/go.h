// Go modules.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem go_ecosystem();

Commands go_commands(const CommandContext& context);

// go.mod and go.work.
void read_go(const SourceTree& tree, Manifest& manifest);

// A file's imports, what `//go:embed` takes in, and the paths that it mentions.
std::vector<Reference> go_references(const SourceTree& tree, const SourceFile& file, const Manifest& manifest);

}  // namespace ciplan::ecosystems
