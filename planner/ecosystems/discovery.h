// Which manifests are the repository's own, and which workspace each belongs to.
#pragma once

#include "ecosystems/survey.h"

namespace ciplan::ecosystems {

// The first half of `survey_repository`: the projects have no `dependencies` yet. Their requirements have taken
// what the workspace says of them, and every manifest that one of their paths leads to is a project.
Survey discover_projects(const SourceTree& tree, const SurveyOptions& options);

// Whether the path lies in a folder where a package manager keeps copies of others' packages.
bool is_installed(std::string_view path);

}  // namespace ciplan::ecosystems
