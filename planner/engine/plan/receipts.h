// Which fingerprints have passed, in which run, and when. Times are seconds since 1970.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/sha256.h"

namespace ciplan {

struct Receipt {
  std::string run_id;
  int64_t time = 0;

  friend bool operator==(const Receipt&, const Receipt&) = default;
};

class Receipts {
 public:
  // Of two receipts for one fingerprint, the later is kept; on a tie, the one added last.
  void add(const Digest& fingerprint, const Receipt& receipt);
  void add_all(const Receipts& others);
  void remove(const Digest& fingerprint) { receipts_.erase(fingerprint); }

  // Also drops those from the future, which would otherwise outlive the limit.
  void drop_expired(int64_t now, uint32_t max_age_days);

  [[nodiscard]] const Receipt* find(const Digest& fingerprint) const;
  [[nodiscard]] const std::map<Digest, Receipt>& all() const { return receipts_; }

 private:
  std::map<Digest, Receipt> receipts_;
};

}  // namespace ciplan
