// Makes commits in memory, without git, fast enough for thousands of random cases.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "git/repository.h"
#include "helpers/temp_repo.h"

namespace ciplan::testing {

struct MemoryFile {
  std::string content;  // A symlink's target. For a submodule, any text: its id is made from it.
  FileMode mode = FileMode::file;

  friend bool operator==(const MemoryFile&, const MemoryFile&) = default;
};

using MemoryFiles = std::map<std::string, MemoryFile>;

inline MemoryFile link_to(std::string target) { return {std::move(target), FileMode::symlink}; }

// Sets a file, after removing those that would clash with it: any below its path, or above it.
void put_file(MemoryFiles& files, const std::string& path, MemoryFile file);

class MemoryHistory {
 public:
  enum class Clone : uint8_t { complete, shallow, partial };

  // The kind of clone decides what a forgotten object means.
  explicit MemoryHistory(Clone clone = Clone::complete);

  [[nodiscard]] const git::Repository& repository() const { return repository_; }

  ObjectId blob(std::string_view content);
  ObjectId tree(const MemoryFiles& files);
  ObjectId commit(const MemoryFiles& files, const std::vector<ObjectId>& parents = {}, int64_t time = 0);

  // Any bytes, well formed or not. The type is "blob", "tree", "commit" or "tag".
  ObjectId raw_object(const std::string& type, std::string_view bytes);
  static std::string raw_entry(FileMode mode, std::string_view name, const ObjectId& id);

  // As if it had not been fetched.
  void forget(const ObjectId& id);

  // How many objects have been read so far.
  [[nodiscard]] size_t reads() const;

 private:
  struct Store;

  TempDir directory_;
  git::Repository repository_;
  Store* store_;  // The repository owns it.
  size_t commit_count_ = 0;
};

}  // namespace ciplan::testing
