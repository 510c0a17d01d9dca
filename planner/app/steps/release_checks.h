// What must hold in a commit before anything is released from it.
#pragma once

#include <optional>
#include <string_view>

#include "app/steps/tags.h"
#include "engine/plan/plan.h"

namespace ciplan::app {

// Settles where the roots and the notes of `found` are, and adds warnings. Throws an Error with all that is wrong:
// refused for a root, notes, a stated version or a `shared` file, and environment if a partial clone lacks what must be
// read.
void check_releases(const Checkout& checkout, const Map& map, const git::Commit& head,
                    const std::optional<git::Commit>& map_commit, TagReleases& found, FetchList& to_fetch);

// A map from elsewhere may run tasks of packages that the head does not have yet.
void warn_of_absent_roots(const git::Repository& repository, const Map& map, const git::Commit& head, Plan& plan);

// Whether the bytes of a file hold more than blanks.
bool has_text(std::string_view notes);

}  // namespace ciplan::app
