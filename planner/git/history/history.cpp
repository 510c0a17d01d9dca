// How it works. Commits become numbered nodes when they are first met. A range is two walks over them: the first marks
// the base's ancestors, and the second collects the head's and stops at those marks. It is exact if the second walk
// meets no absent commit, and each absent commit of the first is an ancestor of all that the second collected.
#include "git/history/history.h"

#include <algorithm>
#include <utility>

namespace ciplan::git {
namespace {

bool is_marked(const std::vector<bool>& marks, size_t node) { return node < marks.size() && marks[node]; }

}  // namespace

History::History(const Repository& repository, const ObjectId& head) : repository_(repository) { node_of(head); }

CommitRange History::since(const std::optional<ObjectId>& base) {
  const std::vector<size_t> excluded = base ? ancestors(node_of(*base)) : std::vector<size_t>();
  const std::vector<size_t> found = ancestors(0, marks_of(excluded));
  CommitRange range;
  range.reaches_base = base == nodes_.front().id;
  for (const size_t node : found) {
    if (nodes_[node].is_absent) {
      range.is_exact = false;
      continue;
    }
    range.commits.push_back(nodes_[node].id);
    if (base && std::ranges::count(nodes_[node].parents, excluded.front()) != 0) range.reaches_base = true;
  }
  range.is_exact = range.is_exact && is_clear_of_gaps(found, excluded);
  return range;
}

size_t History::node_of(const ObjectId& id) {
  const auto [entry, is_new] = node_by_id_.try_emplace(id, nodes_.size());
  if (is_new) nodes_.push_back({id});
  return entry->second;
}

void History::read(size_t node) {
  if (std::exchange(nodes_[node].is_read, true)) return;
  try {
    for (const ObjectId& id : repository_.commit(nodes_[node].id).parents) {
      const size_t parent = node_of(id);
      nodes_[node].parents.push_back(parent);
    }
  } catch (const NotFetched&) {
    nodes_[node].is_absent = true;
  }
}

std::vector<size_t> History::ancestors(size_t start, const std::vector<bool>& stop) {
  std::vector<size_t> found;
  std::vector<bool> seen = stop;
  const auto visit = [&](size_t node) {
    seen.resize(nodes_.size());
    if (!seen[node]) found.push_back(node);
    seen[node] = true;
  };
  visit(start);
  for (size_t done = 0; done < found.size();) {
    const size_t node = found[done++];
    read(node);
    for (const size_t parent : nodes_[node].parents) visit(parent);
  }
  return found;
}

std::vector<bool> History::marks_of(const std::vector<size_t>& nodes) const {
  std::vector<bool> marks(nodes_.size());
  for (const size_t node : nodes) marks[node] = true;
  return marks;
}

// Behind an absent ancestor of the base there may lie any commit that does not descend from that ancestor.
bool History::is_clear_of_gaps(const std::vector<size_t>& range, const std::vector<size_t>& excluded) {
  std::vector<size_t> gaps = excluded;
  std::erase_if(gaps, [&](size_t node) { return !nodes_[node].is_absent; });
  if (gaps.empty()) return true;
  const std::vector<bool> in_range = marks_of(range);
  for (const size_t node : range) {
    if (std::ranges::any_of(nodes_[node].parents, [&](size_t parent) { return is_marked(in_range, parent); })) continue;
    const std::vector<bool> below = marks_of(ancestors(node));
    if (!std::ranges::all_of(gaps, [&](size_t gap) { return is_marked(below, gap); })) return false;
  }
  return true;
}

}  // namespace ciplan::git
