// Docker, Helm, Terraform and Kustomize. Their files often lie beside the manifest of a language, so each makes a
// package only in a folder that is not one already.
#pragma once

#include "ecosystems/commands.h"
#include "ecosystems/ecosystem.h"

namespace ciplan::ecosystems {

Ecosystem helm_ecosystem();
Ecosystem terraform_ecosystem();
Ecosystem kustomize_ecosystem();
Ecosystem docker_ecosystem();

Tools helm_tools(const CommandContext& context);
Tools terraform_tools(const CommandContext& context);

Commands helm_commands(const CommandContext& context);
Commands terraform_commands(const CommandContext& context);
Commands kustomize_commands(const CommandContext& context);
Commands docker_commands(const CommandContext& context);

// The folder that the sources of a Dockerfile start in. A compose file may say; otherwise it is worked out from them.
std::string docker_context(const Tree& tree, const std::string& dockerfile);

}  // namespace ciplan::ecosystems
