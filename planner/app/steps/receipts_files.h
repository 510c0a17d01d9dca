// Receipts on disk. A file that is missing, damaged or of another version gets a warning, and never spares work.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/plan/receipts.h"
#include "support/error.h"

namespace ciplan::app {

struct CurrentReceipts {
  Receipts all;
  Receipts own;  // Those of the last file. Its record of last runs is dropped if it is another branch's.
};

// What the files hold and has not expired. A failed run that none of them knows has lost its record, and may have
// failed on anything, so it ends every pass before it.
CurrentReceipts current_receipts(const std::vector<std::string>& files, const std::string& branch, Moment now,
                                 uint32_t max_age_days, std::vector<Problem>& warnings,
                                 const std::vector<FailedRun>& failed_runs = {});

// Reads the file, changes it and replaces it, while any other ciplan that does so in its directory waits.
void update_receipts(const std::string& file, const std::function<void(Receipts&)>& change,
                     std::vector<Problem>& warnings);

}  // namespace ciplan::app
