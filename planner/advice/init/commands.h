// Shell commands that build and test a package on one of GitHub's Ubuntu runners. They run in its root.
#pragma once

#include <string>

#include "advice/init/draft.h"

namespace ciplan::manifests {

// Every job stands alone, so `setup` also installs or builds the packages that this one depends on.
void add_commands(Draft& draft, const SourceTree& tree, const Survey& survey);

}  // namespace ciplan::manifests
