// Maven. pom.h reads one file, and modules.cpp joins each POM with its parents. Other folders reach all this through
// the `Ecosystem`: ecosystems/ecosystem.h has the contracts.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem maven_ecosystem();

Tools maven_tools(const CommandContext& context);
Commands maven_commands(const CommandContext& context);

// Every POM is a package, and the outermost one that lists it as a module is the root of its workspace.
ManifestsByDirectory read_maven_modules(const Tree& tree);

}  // namespace ciplan::ecosystems
