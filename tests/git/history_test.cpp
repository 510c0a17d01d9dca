#include "git/history/history.h"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "helpers/memory_history.h"

namespace ciplan::git {
namespace {

using testing::MemoryHistory;
using CommitSet = std::set<ObjectId>;

TEST_CASE("a range is right whenever it claims to be exact") {
  std::mt19937 random(4);
  size_t exact_despite_gap = 0;
  size_t inexact = 0;
  MemoryHistory memory(MemoryHistory::Clone::shallow);
  for (int round = 0; round < 100; ++round) {
    std::vector<ObjectId> commits;
    std::map<ObjectId, CommitSet> ancestors;
    while (commits.size() < 12) {
      std::vector<ObjectId> parents;
      for (size_t count = commits.empty() ? 0 : 1 + (random() % 2); count > 0; --count)
        parents.push_back(commits[commits.size() - 1 - (random() % std::min<size_t>(commits.size(), 4))]);
      const ObjectId id = commits.emplace_back(memory.commit({}, parents, static_cast<int64_t>(random() % 1000)));
      ancestors[id] = {id};
      for (const ObjectId& parent : parents) ancestors[id].insert(ancestors[parent].begin(), ancestors[parent].end());
    }
    const bool has_gap = round % 4 != 0;
    if (has_gap) memory.forget(commits[random() % 7]);

    const ObjectId head = commits[10];
    History history(memory.repository(), head);
    for (size_t at = 7; at < commits.size(); ++at) {
      const CommitRange range = history.since(commits[at]);
      CHECK((range.is_exact || has_gap));
      inexact += range.is_exact ? 0 : 1;
      if (!range.is_exact) continue;
      exact_despite_gap += has_gap ? 1 : 0;
      CommitSet expected = ancestors[head];
      for (const ObjectId& id : ancestors[commits[at]]) expected.erase(id);
      CHECK(CommitSet(range.commits.begin(), range.commits.end()) == expected);
      CHECK(range.commits.size() == expected.size());
      CHECK(range.reaches_base == ancestors[head].contains(commits[at]));
    }
  }
  CHECK(exact_despite_gap > 100);
  CHECK(inexact > 10);
}

TEST_CASE("a commit that could lie behind the base's gap makes a range inexact") {
  MemoryHistory memory(MemoryHistory::Clone::shallow);
  const ObjectId root = memory.commit({});
  const ObjectId hidden = memory.commit({}, {root});
  const ObjectId gap = memory.commit({}, {hidden});
  const ObjectId base = memory.commit({}, {root, gap});
  const ObjectId head = memory.commit({}, {base, hidden});
  memory.forget(gap);
  CHECK_FALSE(History(memory.repository(), head).since(base).is_exact);
}

TEST_CASE("each commit is read once") {
  MemoryHistory memory;
  std::vector<ObjectId> commits = {memory.commit({})};
  while (commits.size() < 20) commits.push_back(memory.commit({}, {commits.back()}));
  const size_t reads = memory.reads();
  History history(memory.repository(), commits.back());
  CHECK(history.since(commits[15]).commits.size() == 4);
  CHECK(history.since(std::nullopt).commits.size() == 20);
  CHECK(memory.reads() - reads == 20);
}

}  // namespace
}  // namespace ciplan::git
