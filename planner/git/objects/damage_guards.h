// Two guards where libgit2 would hang or crash on a damaged repository. Private to this folder.
#pragma once

#include <git2.h>

#include <string>

namespace ciplan::git {

// The hang: libgit2 1.5 to 1.9.7 never return from a truncated loose object. Its commit 5254f5dc4 mends that for later
// releases. So packs are tried first, then a reader of our own. libgit2's still serves to look up short ids.
constexpr int packed_priority = 3;
constexpr int loose_reader_priority = 2;

// For this directory of objects and its alternates.
void add_loose_reader(git_odb* database, const std::string& directory);

// The crash: libgit2 1.5 to 1.9.7 read an object's header wherever a pack's index points, even past the end of the pack
// (git_packfile_unpack_header). While one of these lives, `guard_against_damaged_packs` takes a crash for that.
class ReadingObject {
 public:
  ReadingObject();
  ReadingObject(const ReadingObject&) = delete;
  ReadingObject& operator=(const ReadingObject&) = delete;
  ~ReadingObject();
};

}  // namespace ciplan::git
