// What one map would have done with a row of commits, each pushed in its turn and each passing.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/explain/workload.h"
#include "engine/plan/plan.h"

namespace ciplan {

enum class ReplayMode : uint8_t { full, selective, nothing };

struct ReplayedCommit {
  std::string id;
  int64_t time = 0;
  std::string subject = {};
  ReplayMode mode = ReplayMode::nothing;
  Workload by_diff = {};      // Against its parent, with a baseline.
  Workload by_receipts = {};  // Everything, less what earlier commits passed.
};

struct ForcingPath {
  enum class Cause : uint8_t { unowned, rule, own_file };

  std::string path;
  Cause cause = Cause::unowned;
  Place place = {};    // Of the rule, or of `unowned`.
  size_t commits = 0;  // That it made full.
  size_t alone = 0;    // Of those, the ones that no other path made full.
};

struct Replay {
  std::vector<ReplayedCommit> commits;  // Oldest first.
  bool starts_at_root = true;
  Workload one_full_plan;
  Workload everything;  // These three are sums over the commits.
  Workload by_diff;
  Workload by_receipts;
  std::vector<ForcingPath> forcing_paths;  // The most frequent first.

  [[nodiscard]] size_t count(ReplayMode mode) const;
};

class Replayer {
 public:
  // The map must outlive this.
  Replayer(const Map& map, Settings settings);

  // Gives the receipts of a full run, for the commit before the first.
  void start_after(Fingerprints fingerprints, int64_t time);

  // `fingerprints` is called only if the change reaches a task, since otherwise they are the parent's.
  void add(ReplayedCommit commit, ChangedPaths changed, const std::function<Fingerprints()>& fingerprints);

  Replay finish();

 private:
  Workload push(const std::string& run_id, int64_t time);
  void count_forcing(const Plan& plan, const ChangedPaths& changed);

  const Map& map_;
  Settings settings_;
  Classifier classifier_;
  Replay replay_;
  std::map<std::string, ForcingPath> forcing_;
  std::optional<Fingerprints> fingerprints_;
  Receipts receipts_;
  int64_t clock_ = 0;
};

std::string_view name_of(ReplayMode mode);
std::string_view name_of(ForcingPath::Cause cause);

}  // namespace ciplan
