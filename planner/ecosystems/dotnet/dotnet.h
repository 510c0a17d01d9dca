// .NET: projects of C#, F# and Visual Basic, and the solutions that list them. build_file.h and solution.h each read
// one file, evaluation.h follows a project's imports, and projects.cpp turns that into manifests.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem dotnet_ecosystem();

Tools dotnet_tools(const CommandContext& context);
Commands dotnet_commands(const CommandContext& context);

// The projects of one directory make one package. A solution is none: it only requires its projects. A project
// that may have tests has a script of that role.
ManifestsByDirectory read_dotnet_projects(const Tree& tree);

bool is_dotnet_project(std::string_view path);

}  // namespace ciplan::ecosystems
