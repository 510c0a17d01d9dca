// For `ciplan check`: compares a written map with what discovery finds, and says where the map could skip needed work.
#pragma once

#include "advice/check/lint.h"
#include "discover/discover.h"

namespace ciplan {

struct Audit {
  Findings findings = {};
  size_t manifests = 0;  // Those that could be read.
  size_t unread = 0;
};

// A dependency or a use that the map lacks is an error. Warnings are for one that is only likely, builds that cannot be
// read, packages that the map does not know, workspace files that miss a member, workflows that select nothing, and
// waivers that waive nothing.
Audit audit_map(const Map& map, const Tree& tree);

}  // namespace ciplan
