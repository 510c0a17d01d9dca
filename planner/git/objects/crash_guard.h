// libgit2 1.5 crashes where a pack's index points past the end of the pack. This names the cause.
#pragma once

namespace ciplan::git {

// From now on, a crash under a `ReadingObject` prints an error about damage and exits with 3. Any other is left as it
// is.
void guard_against_damaged_packs();

class ReadingObject {
 public:
  ReadingObject();
  ReadingObject(const ReadingObject&) = delete;
  ReadingObject& operator=(const ReadingObject&) = delete;
  ~ReadingObject();
};

}  // namespace ciplan::git
