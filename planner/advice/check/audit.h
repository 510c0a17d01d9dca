// Compares a map with the manifests.
#pragma once

#include "advice/check/lint.h"
#include "ecosystems/source_tree.h"

namespace ciplan {

struct Audit {
  Findings findings = {};
  size_t manifests = 0;  // Those that could be read.
  size_t unread = 0;
};

// A dependency that the map lacks is an error. Warnings are for one that is only likely, manifests that cannot be
// read, packages that the map does not know, workspace files that miss a member, workflows that select nothing, and
// waivers that waive nothing.
Audit audit_map(const Map& map, const ecosystems::SourceTree& tree);

}  // namespace ciplan
