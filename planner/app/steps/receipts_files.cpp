#include "app/steps/receipts_files.h"

#include <filesystem>
#include <memory>

#include "report/json/receipts_json.h"
#include "support/files.h"
#include "support/text.h"
#include "system/system.h"

namespace ciplan::app {
namespace {

Problem unusable_receipts(const std::string& file, std::string_view fault, std::string hint) {
  return {concat("the receipts file ", in_quotes(file), " counts as no receipts: ", fault), std::move(hint)};
}

}  // namespace

CurrentReceipts current_receipts(const std::vector<std::string>& files, const std::string& branch, Moment now,
                                 uint32_t max_age_days, std::vector<Problem>& warnings,
                                 const std::vector<FailedRun>& failed_runs) {
  const std::string hint = "'ciplan gate --receipts' writes a new one";
  CurrentReceipts current;
  for (const std::string& file : files) {
    try {
      const std::optional<std::string> bytes = read_file_if_present(file);
      if (!bytes) warnings.push_back(unusable_receipts(file, "it does not exist", hint));
      Receipts read = bytes ? parse_receipts(file, *bytes) : Receipts();
      read.drop_expired(now, max_age_days);
      current.all.add_all(read);
      if (&file == &files.back()) current.own = std::move(read);
    } catch (const Error& error) {
      warnings.push_back(unusable_receipts(file, error.problems()[0].message, hint));
    }
  }
  if (current.own.last.branch != branch) current.own.last = {};
  for (const FailedRun& run : failed_runs) {
    if (current.all.knows(run)) continue;
    current.own.drop_passes_until(run.ended);
    if (current.all.drop_passes_until(run.ended) == 0) continue;
    warnings.push_back(
        {concat("run ", run.id, " failed, and the receipts do not know of it, so no earlier pass counts"),
         "see whether its gate ran, and could save the cache"});
  }
  return current;
}

void update_receipts(const std::string& file, const std::function<void(Receipts&)>& change,
                     std::vector<Problem>& warnings) {
  // The file itself cannot hold the lock, since it is replaced. Writing it reports a directory that cannot be made.
  std::error_code ignored;
  const std::filesystem::path directory = std::filesystem::absolute(file, ignored).parent_path();
  std::filesystem::create_directories(directory, ignored);
  const std::shared_ptr<void> lock = system::lock_directory(directory.string());
  if (!lock && std::filesystem::is_directory(directory, ignored)) {
    warnings.push_back({concat("the directory of ", in_quotes(file), " cannot be locked"),
                        "let only one gate at a time write this file"});
  }
  Receipts receipts;
  try {
    if (const std::optional<std::string> bytes = read_file_if_present(file)) receipts = parse_receipts(file, *bytes);
  } catch (const Error& error) {
    warnings.push_back(unusable_receipts(file, error.problems()[0].message, "it is now replaced"));
  }
  change(receipts);
  write_file(file, receipts_json(receipts));
}

}  // namespace ciplan::app
