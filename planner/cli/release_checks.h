// What must hold in the tagged commit before anything is released.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/release/tags.h"
#include "git/repository.h"

namespace ciplan::cli {

enum class NotesState : uint8_t { written, blank, missing };

// Symlinks are followed. A blob that a partial clone lacks is git::NotFetched.
NotesState find_notes(const git::Repository& repository, const ObjectId& tree, const std::string& path);

// Throws an Error (refused) that lists each missing root, and each notes file that is missing or blank.
void check_releases(const git::Repository& repository, const Map& map, const std::vector<Release>& releases,
                    const git::Commit& commit);

// A warning if a release is called the latest in a clone that may lack a higher tag.
std::optional<Problem> doubt_latest(const git::Repository& repository, const std::vector<Release>& releases);

}  // namespace ciplan::cli
