// The plan that CI would make, worked out at a desk: from the files on disk, against a base that need not
// be named.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/changes.h"
#include "cli/workspace.h"
#include "engine/plan/plan.h"

namespace ciplan::cli {

// --base, --since, --head, --tag, --no-baseline and the adjusting options.
std::vector<Option> local_change_options();

// False with --head, and in a bare repository.
bool uses_work_tree(const Workspace& workspace, const Arguments& arguments);

// From disk if that is used, and otherwise from the head commit.
Map load_local_map(const Workspace& workspace, const Arguments& arguments);

struct LocalPlan {
  Request request;
  Plan plan;                            // Its warnings have not been printed.
  std::string subject;                  // "topic against origin/main (1a2b3c4): 3 changed paths"
  std::vector<git::Commit> bases = {};  // Empty unless commits were compared.
};

// With `paths`, for a change to just those.
LocalPlan make_local_plan(const Workspace& workspace, const Map& map, const Arguments& arguments,
                          const std::vector<std::string>& paths);

}  // namespace ciplan::cli
