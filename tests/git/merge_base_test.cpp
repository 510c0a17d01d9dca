#include "git/history/merge_base.h"

#include <algorithm>
#include <set>

#include "git/fixtures.h"

namespace ciplan::git {
namespace {

using Ids = std::set<ObjectId>;

// A history with merges, several roots and dates out of order, which knows its own ancestry.
struct RandomHistory {
  std::vector<ObjectId> commits;
  std::map<ObjectId, Ids> ancestors;  // Each commit is among its own.

  RandomHistory(MemoryHistory& history, Dice& dice) {
    const size_t skew = 1 + (dice.below(3) * 15);
    for (size_t index = 0; index < 24; ++index) {
      std::vector<ObjectId> parents(index == 0 || dice.below(30) == 0 ? 0 : 1 + (dice.below(5) / 3));
      for (ObjectId& parent : parents) parent = commits[index - 1 - dice.below(std::min<size_t>(index, 5))];
      const ObjectId id = history.commit({}, parents, static_cast<int64_t>(index + dice.below(skew)));
      commits.push_back(id);
      ancestors[id] = {id};
      for (const ObjectId& parent : parents) ancestors[id].insert(ancestors[parent].begin(), ancestors[parent].end());
    }
  }

  Ids common(const ObjectId& one, const ObjectId& other) {
    Ids ids = ancestors[one];
    std::erase_if(ids, [&](const ObjectId& id) { return !ancestors[other].contains(id); });
    return ids;
  }

  Ids best(const ObjectId& one, const ObjectId& other) {
    Ids ids = common(one, other);
    for (const ObjectId& above : common(one, other)) {
      std::erase_if(ids, [&](const ObjectId& id) { return id != above && ancestors[above].contains(id); });
    }
    return ids;
  }
};

TEST_CASE("property: in a complete history the merge bases are exact, whatever the dates") {
  MemoryHistory history;
  size_t with_several = 0;
  for (uint32_t seed = 0; seed < 100; ++seed) {
    Dice dice(seed);
    RandomHistory random(history, dice);
    for (int pair = 0; pair < 10; ++pair) {
      const ObjectId one = random.commits[12 + dice.below(12)];
      const ObjectId other = random.commits[12 + dice.below(12)];
      const MergeBases found = find_merge_bases(history.repository(), one, other);
      CAPTURE(seed);
      REQUIRE_FALSE(found.cut_off);
      REQUIRE(Ids(found.commits.begin(), found.commits.end()) == random.best(one, other));
      if (found.commits.size() > 1) ++with_several;
    }
  }
  CHECK(with_several > 10);
}

TEST_CASE("property: in a shallow history the merge bases are right or refused") {
  MemoryHistory history(MemoryHistory::Clone::shallow);
  size_t refused = 0;
  size_t proved = 0;
  for (uint32_t seed = 0; seed < 150; ++seed) {
    Dice dice(seed);
    RandomHistory random(history, dice);
    Ids absent;
    for (size_t count = 1 + dice.below(8); count > 0; --count) absent.insert(random.commits[dice.below(18)]);
    for (const ObjectId& id : absent) history.forget(id);
    for (int pair = 0; pair < 10; ++pair) {
      const ObjectId one = random.commits[16 + dice.below(8)];
      const ObjectId other = random.commits[16 + dice.below(8)];
      const MergeBases found = find_merge_bases(history.repository(), one, other);
      const Ids bases(found.commits.begin(), found.commits.end());
      CAPTURE(seed);
      ++(found.cut_off ? refused : proved);
      REQUIRE((found.cut_off ? bases.empty() : std::ranges::includes(bases, random.best(one, other))));
      REQUIRE(std::ranges::includes(random.common(one, other), bases));
      REQUIRE(std::ranges::none_of(bases, [&](const ObjectId& id) { return absent.contains(id); }));
    }
  }
  CHECK(refused > 200);
  CHECK(proved > 700);
}

TEST_CASE("a recent merge base is found without reading the old history") {
  MemoryHistory history;
  ObjectId fork = history.commit({});
  for (int64_t time = 1; time < 500; ++time) fork = history.commit({}, {fork}, time);
  const ObjectId one = history.commit({}, {fork}, 600);
  CHECK(find_merge_bases(history.repository(), one, history.commit({}, {fork}, 601)).commits == std::vector{fork});
  CHECK(history.reads() == 4);
  CHECK(find_merge_bases(history.repository(), one, one).commits == std::vector{one});
}

TEST_CASE("a missing commit in a complete clone is damage, not a cut-off") {
  MemoryHistory history;
  const ObjectId root = history.commit({});
  const ObjectId one = history.commit({}, {root});
  const ObjectId other = history.commit({}, {root});
  history.forget(root);
  CHECK(failure_of([&] { return find_merge_bases(history.repository(), one, other); }) ==
        damage("commit " + root.hex() + " is missing, or its pack is corrupt"));
}

TEST_CASE("a parent fetched by id is used, though the clone still lists its child as a boundary") {
  const TempRepo origin;
  origin.commit("root");
  origin.commit("fork");
  origin.git({"branch", "topic"});
  origin.commit("on main");
  origin.git({"checkout", "--quiet", "topic"});
  origin.commit("on topic");
  const TempRepo clone = origin.clone({"--depth=1", "--no-single-branch"});
  const auto find = [&] { return find_merge_bases(clone.open(), origin.id("main"), origin.id("topic")); };
  CHECK(find().cut_off);

  clone.git({"fetch", "--quiet", "--depth=1", "origin", origin.id("main^").hex()});
  CHECK(clone.read(".git/shallow").find(origin.id("main").hex()) != std::string::npos);
  CHECK(find().commits == std::vector{origin.id("main^")});
}

}  // namespace
}  // namespace ciplan::git
