// Makes the Tree of a commit, or of the files on disk. The last ones are kept, so that the next costs only what
// differs.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "git/links/links_as_files.h"
#include "git/repository.h"
#include "support/tree.h"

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

// The repository must outlive the trees. Any number of threads may ask for them.
class Trees {
 public:
  static constexpr size_t most_kept = 12;

  // Outside a repository there is only `on_disk`, which lists all that is below `top`.
  explicit Trees(const git::Repository* repository, std::string top = {})
      : repository_(repository), top_(std::move(top)) {}

  [[nodiscard]] const git::Repository& repository() const { return *repository_; }

  std::shared_ptr<const Tree> of(const ObjectId& tree);

  // As `git add --all` would stage them. What a sparse checkout left out is read from the repository.
  std::shared_ptr<const Tree> on_disk(std::shared_ptr<const git::LinksAsFiles> links);

 private:
  const git::Repository* repository_;
  std::string top_;
  std::mutex mutex_;
  std::deque<std::pair<ObjectId, std::shared_ptr<const Tree>>> recent_;  // The newest last.
  std::shared_ptr<const Tree> on_disk_;
};

// Throws if the repository could not give a file that the tree was asked for, unless a partial clone lacks it and it is
// among `dispensable`, which is sorted. The error is then a FilesNotFetched, with all that the clone lacks.
void throw_failures(const Tree& tree, const std::vector<std::string>& dispensable = {});

}  // namespace ciplan::app
