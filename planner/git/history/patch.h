// Patches for `git apply`, and the merges that they are made from. Nothing is written to the repository.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "git/repository.h"
#include "support/file_versions.h"

namespace ciplan::git {

class PatchMaker {
 public:
  explicit PatchMaker(const Repository& repository) : repository_(repository) {}

  // A three-way merge of blobs. Nothing if they conflict or one is binary. Only this object knows the result.
  std::optional<ObjectId> merge(const ObjectId& ancestor, const ObjectId& ours, const ObjectId& theirs);

  // In the form of `git diff --binary --full-index`. The edits hold no submodules.
  [[nodiscard]] std::string patch(const std::vector<FileEdit>& edits) const;

 private:
  [[nodiscard]] std::string content(const ObjectId& id) const;
  [[nodiscard]] std::string file_patch(const FileEdit& edit) const;

  const Repository& repository_;
  std::map<ObjectId, std::string> merged_;
};

}  // namespace ciplan::git
