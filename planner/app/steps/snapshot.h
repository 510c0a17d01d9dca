// The files of one commit, or of the work tree, as discovery lists and reads them.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "app/steps/checkout.h"

namespace ciplan::app {

// Several blobs that a partial clone lacks, so that one fetch can bring them all.
class FilesNotFetched : public git::NotFetched {
 public:
  FilesNotFetched(const git::NotFetched& first, std::set<ObjectId> ids)
      : git::NotFetched(first), ids_(std::move(ids)) {}

  [[nodiscard]] const std::set<ObjectId>& ids() const { return ids_; }

 private:
  std::set<ObjectId> ids_;
};

// It keeps a reference to what it is made from, and does nothing until it is asked.
class Snapshot {
 public:
  Snapshot(const git::Repository& repository, const ObjectId& tree) : repository_(&repository), tree_(tree) {}

  // Without a commit: from disk, and from HEAD what a sparse checkout left out.
  explicit Snapshot(const Checkout& checkout, const std::optional<git::Commit>& commit = std::nullopt);

  // Sorted by path.
  const std::vector<ListedFile>& files();
  std::vector<ListedFile> take_files();

  // Links are followed. Nothing if the path leads to no file.
  std::optional<std::string> read(const std::string& path);

  // All that were asked for, and the links on the way.
  [[nodiscard]] const std::set<std::string>& paths_read() const { return paths_read_; }

 private:
  [[nodiscard]] std::vector<ListedFile> list_disk() const;
  std::optional<std::string> read_committed(const ObjectId& tree, const std::string& path);

  const Checkout* checkout_ = nullptr;
  const git::Repository* repository_;  // Null outside one.
  std::optional<ObjectId> tree_;
  std::string top_;
  std::optional<std::vector<ListedFile>> files_;
  std::set<std::string> paths_read_;
};

}  // namespace ciplan::app
