#include "git/history/first_parents.h"

#include <algorithm>
#include <set>

namespace ciplan::git {
namespace {

std::optional<Commit> fetched_commit(const Repository& repository, const ObjectId& id) {
  return repository.is_shallow() ? repository.find_commit(id) : repository.commit(id);
}

std::set<ObjectId> reachable_from(const Repository& repository, const ObjectId& start) {
  std::set<ObjectId> reached = {start};
  std::vector<ObjectId> pending = {start};
  while (!pending.empty()) {
    const std::optional<Commit> commit = fetched_commit(repository, pending.back());
    pending.pop_back();
    if (!commit) continue;
    for (const ObjectId& parent : commit->parents) {
      if (reached.insert(parent).second) pending.push_back(parent);
    }
  }
  return reached;
}

}  // namespace

FirstParents first_parents(const Repository& repository, const std::optional<ObjectId>& excluded, const ObjectId& tip) {
  std::vector<Commit> chain = {repository.commit(tip)};
  std::set<ObjectId> seen = {tip};  // Replace refs can make a commit its own ancestor.
  while (chain.back().id != excluded && !chain.back().parents.empty()) {
    std::optional<Commit> parent = fetched_commit(repository, chain.back().parents[0]);
    if (!parent) break;
    if (!seen.insert(parent->id).second) {
      throw Error(Exit::environment, "replace refs or grafts make " + parent->id.hex() + " its own ancestor",
                  "see git replace --list");
    }
    chain.push_back(std::move(*parent));
  }
  auto end = chain.end();
  if (chain.back().id == excluded) {
    --end;
  } else if (excluded) {
    const std::set<ObjectId> reached = reachable_from(repository, *excluded);
    end = std::ranges::find_if(chain, [&](const Commit& commit) { return reached.contains(commit.id); });
  }
  FirstParents found;
  found.cut_off = end == chain.end() && !chain.back().parents.empty();
  if (found.cut_off) --end;
  if (end != chain.end()) found.before = *end;
  found.commits.assign(std::make_reverse_iterator(end), chain.rend());
  return found;
}

}  // namespace ciplan::git
