#include "git/objects/budget.h"

#include "support/error.h"
#include "support/text.h"

namespace ciplan::git {

void throw_over_limit(size_t limit, std::string_view what) {
  throw Error(Exit::environment, concat("the repository has more than ", limit, ' ', what, ", which is the limit"));
}

void PathBudget::refuse() const {
  if (paths_ > max_paths_) throw_over_limit(max_paths_, what_);
  throw_over_limit(max_bytes_ >> 20U, concat("MiB of ", what_));
}

}  // namespace ciplan::git
