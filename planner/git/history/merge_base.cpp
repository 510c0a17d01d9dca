// How it works. Each tip puts its mark on its ancestors, newest commit first. A commit with both marks is a candidate,
// and passes a third mark down: superseded. The walk ends when only superseded commits are waiting, and the candidates
// that were not superseded are the bases. In a shallow clone the walk also meets absent commits. One that is superseded
// cannot hide a better base; any other could, so the walk goes on to supersede it, and failing that the answer is
// "cut off". Last, candidates are compared in pairs, to drop any that is an ancestor of another.
#include "git/history/merge_base.h"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <utility>

#include "git/objects/objects.h"

namespace ciplan::git {
namespace {

// Marks the ancestors of two commits. Dates only choose the order of the walk, never its result: no
// commit between a tip and a best base is superseded, and the walk goes on while any such is waiting.
class AncestorMarks {
 public:
  AncestorMarks(const Repository& repository, const ObjectId& one, const ObjectId& other)
      : repository_(repository), one_(one), other_(other) {
    mark(one, from_one);
    mark(other, from_other);
    while (open_waiting_ > 0 && !common_tip()) step();
  }

  // The tip that is an ancestor of the other tip.
  [[nodiscard]] std::optional<ObjectId> common_tip() const {
    for (const ObjectId& tip : {one_, other_}) {
      const Node& node = nodes_.at(tip);
      if (node.commit && (node.marks & from_both) == from_both) return tip;
    }
    return std::nullopt;
  }

  // An absent commit is harmless only below a common ancestor. Showing that can take more walking.
  bool prove() {
    while (open_absent_ > 0 && !waiting_.empty()) step();
    return open_absent_ == 0;
  }

  [[nodiscard]] std::vector<ObjectId> candidates() const {
    std::vector<std::pair<int64_t, ObjectId>> found;
    for (const auto& [id, node] : nodes_) {
      if (node.marks == from_both) found.emplace_back(node.commit->time, id);
    }
    std::ranges::sort(found, std::greater());
    std::vector<ObjectId> ids;
    ids.reserve(found.size());
    for (const auto& [time, id] : found) ids.push_back(id);
    return ids;
  }

 private:
  static constexpr unsigned from_one = 1;
  static constexpr unsigned from_other = 2;
  static constexpr unsigned from_both = from_one | from_other;
  static constexpr unsigned superseded = 4;  // Below a common ancestor. Any other commit is "open".

  struct Node {
    std::optional<Commit> commit;
    unsigned marks = 0;
    bool is_waiting = false;
  };

  struct Turn {
    int64_t time;
    size_t arrival;
    Node* node;

    bool operator<(const Turn& turn) const { return time != turn.time ? time < turn.time : arrival > turn.arrival; }
  };

  static bool is_open(const Node& node) { return node.marks != 0 && (node.marks & superseded) == 0; }

  void mark(const ObjectId& id, unsigned marks) {
    const auto [place, is_new] = nodes_.try_emplace(id);
    Node& node = place->second;
    if (is_new) node.commit = repository_.find_commit(id);
    if (is_new && !node.commit && !may_lack(repository_, GIT_OBJECT_COMMIT)) node.commit = repository_.commit(id);
    if ((node.marks & marks) == marks) return;

    size_t& open_count = node.commit ? open_waiting_ : open_absent_;
    if (is_open(node) && (node.is_waiting || !node.commit)) --open_count;
    node.marks |= marks;
    if (is_open(node)) ++open_count;
    if (node.commit && !std::exchange(node.is_waiting, true)) waiting_.push({node.commit->time, arrivals_++, &node});
  }

  void step() {
    Node& node = *waiting_.top().node;
    waiting_.pop();
    node.is_waiting = false;
    if (is_open(node)) --open_waiting_;
    const unsigned marks = node.marks == from_both ? from_both | superseded : node.marks;
    for (const ObjectId& parent : node.commit->parents) mark(parent, marks);
  }

  const Repository& repository_;
  ObjectId one_;
  ObjectId other_;
  std::unordered_map<ObjectId, Node, HashObjectId> nodes_;
  std::priority_queue<Turn> waiting_;
  size_t arrivals_ = 0;
  size_t open_waiting_ = 0;
  size_t open_absent_ = 0;
};

}  // namespace

MergeBases find_merge_bases(const Repository& repository, const ObjectId& one, const ObjectId& other) {
  AncestorMarks marks(repository, one, other);
  if (const std::optional<ObjectId> tip = marks.common_tip()) return {{*tip}};
  if (!marks.prove()) return {{}, true};

  // With dates out of order, the walk can stop before it sees that one candidate is below another.
  const std::vector<ObjectId> candidates = marks.candidates();
  std::vector<ObjectId> best = candidates;
  for (size_t first = 0; first < candidates.size(); ++first) {
    for (size_t second = first + 1; second < candidates.size(); ++second) {
      const auto redundant = AncestorMarks(repository, candidates[first], candidates[second]).common_tip();
      if (redundant) std::erase(best, *redundant);
    }
  }
  return {best};
}

}  // namespace ciplan::git
