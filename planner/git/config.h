// git's configuration as the environment shapes it, which libgit2 leaves out: GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM,
// GIT_CONFIG_NOSYSTEM, GIT_CONFIG_COUNT, and GIT_CONFIG_PARAMETERS, which `git -c` sets. Private to this folder.
#pragma once

#include <optional>
#include <string>

#include "git/objects/handles.h"

namespace ciplan::git {

std::optional<std::string> git_variable(const std::string& name);

// Replaces the user's and the system's files with those that the environment names. `repository` may be null.
void choose_config_files(git_config* config, const git_repository* repository);

// Adds what overrides the repository's own file: `worktree_file` unless it is empty, then the environment's settings.
void add_overrides(git_config* config, const git_repository* repository, const std::string& worktree_file);

}  // namespace ciplan::git
