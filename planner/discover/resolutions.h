// Puts into words why a package is selected when a `Resolution`, such as a lockfile's, differs between two commits.
#pragma once

#include <optional>
#include <string>

#include "discover/discovered.h"
#include "ecosystems/closures.h"

namespace ciplan::discover {

// All that it is given must outlive it.
class ResolutionChange {
 public:
  ResolutionChange(const Resolution& before, const Resolution& after, const Discovered& head);

  // For a reader of `after` whose digest differs: "zod 3.1 to 3.2 in pnpm-lock.yaml". `path` is the file that changed.
  std::string cause_for(const Resolution::Reader& reader, const std::string& path);

 private:
  const Resolution& after_;
  const Discovered& head_;
  std::optional<ecosystems::LockfileChange> lockfile_;
};

}  // namespace ciplan::discover
