// Gradle, in Groovy and in Kotlin. Its scripts are programs, and none is run: they are read for what they name, and
// whatever is computed counts for all that it could be.
//
// The files build on each other in this order. code.h makes tokens. settings.h, script.h and catalog.h each read one
// kind of file. builds.h finds the projects, plugins.h the convention plugins, and needs.h what each project needs.
// projects.cpp turns that into manifests.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem gradle_ecosystem();

Tools gradle_tools(const CommandContext& context);
Commands gradle_commands(const CommandContext& context);

// A build is a workspace. A project is named by its path, such as ":core:ui", where the settings spell that out.
ManifestsByDirectory read_gradle_projects(const Tree& tree);

}  // namespace ciplan::ecosystems
