#include "engine/plan/receipts.h"

namespace ciplan {

void Receipts::add(const Digest& fingerprint, const Receipt& receipt) {
  const auto [entry, fresh] = receipts_.try_emplace(fingerprint, receipt);
  if (!fresh && entry->second.time <= receipt.time) entry->second = receipt;
}

void Receipts::add_all(const Receipts& others) {
  for (const auto& [fingerprint, receipt] : others.receipts_) add(fingerprint, receipt);
}

void Receipts::drop_expired(int64_t now, uint32_t max_age_days) {
  constexpr int64_t hour = 3600;  // Also how far two runners' clocks may differ.
  std::erase_if(receipts_, [&](const auto& entry) {
    return entry.second.time < now - (24 * hour * max_age_days) || entry.second.time > now + hour;
  });
}

const Receipt* Receipts::find(const Digest& fingerprint) const {
  const auto found = receipts_.find(fingerprint);
  return found == receipts_.end() ? nullptr : &found->second;
}

}  // namespace ciplan
