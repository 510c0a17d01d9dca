// The commits of a head that another commit lacks, as `git rev-list BASE..HEAD` has them. Dates play no
// part, and each commit is read once however many bases are asked about.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "git/repository.h"

namespace ciplan::git {

struct CommitRange {
  std::vector<ObjectId> commits;  // In no particular order.
  bool is_exact = true;           // False if commits that a shallow clone lacks could change it.
  bool reaches_base = false;      // The base was found among the head's ancestors, or is the head.
};

class History {
 public:
  History(const Repository& repository, const ObjectId& head);

  // Without a base, all of the head's history.
  CommitRange since(const std::optional<ObjectId>& base);

 private:
  struct Node {
    ObjectId id;
    bool is_read = false;
    bool is_absent = false;
    std::vector<size_t> parents = {};
  };

  size_t node_of(const ObjectId& id);
  void read(size_t node);

  // The start and its ancestors, absent ones too. The walk does not enter `stop`.
  std::vector<size_t> ancestors(size_t start, const std::vector<bool>& stop = {});
  [[nodiscard]] std::vector<bool> marks_of(const std::vector<size_t>& nodes) const;
  bool is_clear_of_gaps(const std::vector<size_t>& range, const std::vector<size_t>& excluded);

  const Repository& repository_;
  std::vector<Node> nodes_;  // The head comes first.
  std::map<ObjectId, size_t> node_by_id_;
};

}  // namespace ciplan::git
