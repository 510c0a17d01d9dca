// What earlier runs have shown, kept from one to the next. A receipt is for one fingerprint, which stands for a task's
// inputs on one row. It names the latest run that had that fingerprint, whether it passed there, and when. Without a
// receipt of a pass, the task runs.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "support/sha256.h"

namespace ciplan {

struct Moment {
  int64_t second = 0;  // Since 1970.
  int64_t millisecond = 0;

  friend auto operator<=>(Moment, Moment) = default;
};

struct Receipt {
  std::string run_id;
  Moment time = {};
  bool passed = true;

  friend bool operator==(const Receipt&, const Receipt&) = default;
};

// A run that a gate has judged.
struct KnownRun {
  Moment first_judged = {};  // No later attempt can date a pass after that.
  uint32_t attempt = 1;      // The latest that was judged.
  std::string commit = {};   // Empty if it is not known.

  friend bool operator==(const KnownRun&, const KnownRun&) = default;
};

// As the CI service tells of it.
struct FailedRun {
  std::string id;
  uint32_t attempt = 1;
  Moment ended = {};

  friend bool operator==(const FailedRun&, const FailedRun&) = default;
};

// For the tasks with `receipts: last`. It says what is live, so it holds for one branch and is never merged.
struct LastRuns {
  std::string branch = {};                    // Empty if it has no known name.
  std::string commit = {};                    // Of the latest push that was judged.
  std::map<std::string, Receipt> tasks = {};  // By id: the latest run that planned it, whatever its inputs were.

  friend bool operator==(const LastRuns&, const LastRuns&) = default;
};

class Receipts {
 public:
  // Of two receipts for one fingerprint, the later is kept; on a tie a failure, or else the one added last.
  void add(const Digest& fingerprint, const Receipt& receipt);
  void add_all(const Receipts& others);  // All but their last runs.
  void replace(const Digest& fingerprint, const Receipt& receipt) { receipts_[fingerprint] = receipt; }

  // A pass from the future goes too, since it would outlive the limit. A failure from there counts as of now.
  void drop_expired(Moment now, uint32_t max_age_days);

  [[nodiscard]] bool knows(const FailedRun& run) const;

  // Returns how many there were.
  size_t drop_passes_until(Moment time);

  // Null unless the latest is a pass.
  [[nodiscard]] const Receipt* find(const Digest& fingerprint) const;
  [[nodiscard]] const Receipt* latest(const Digest& fingerprint) const;
  [[nodiscard]] const std::map<Digest, Receipt>& all() const { return receipts_; }

  std::map<std::string, KnownRun> runs;  // By id.
  LastRuns last;

 private:
  std::map<Digest, Receipt> receipts_;
};

// Kept like a fingerprint, and failed when the matrix did in a plan without fingerprints. That ends every earlier pass
// in the matrix.
Digest matrix_failure_mark(std::string_view matrix);

}  // namespace ciplan
