// A change, rewritten for the roots that it left out. Each edit starts from the sibling's file as the
// head has it, so it applies there whatever the sibling already holds.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/release/line_roots.h"

namespace ciplan {

// A three-way merge of content. Nothing if it cannot be done.
using MergeContent =
    std::function<std::optional<ObjectId>(const ObjectId& ancestor, const ObjectId& ours, const ObjectId& theirs)>;

struct SiblingEdits {
  std::vector<FileEdit> edits;  // Sorted, and at most one for a path.
  std::vector<Problem> left_out;
};

SiblingEdits edit_siblings(const Map& map, const std::vector<PackageRoots>& packages, const MergeContent& merge);

}  // namespace ciplan
