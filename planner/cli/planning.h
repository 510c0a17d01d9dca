// The steps that every command shares between its arguments and `make_plan`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/changes.h"
#include "cli/workspace.h"
#include "engine/plan/plan.h"

namespace ciplan::cli {

// --set, --force and --skip.
std::vector<Option> adjusting_options();

// Holds a request, and what it points to, while a command puts it together.
class Planning {
 public:
  // Reads --set, --force, --skip and --baseline-run. The scope starts as an empty change.
  Planning(const Workspace& workspace, const Map& map, std::optional<git::Commit> head, const Arguments& arguments);

  Request request = {};
  std::vector<Problem> warnings = {};

  // An unknown change selects everything, with a warning; under --strict it is an Error.
  void select_change(FoundChange change);
  void select_unknown(const Problem& why);

  // The tag need not exist. Throws if it releases nothing.
  void select_tag(std::string_view tag);

  // Of the head. If a partial clone cannot give them, there is a warning and none are used.
  void add_fingerprints();

  // A file that is missing or damaged gives a warning. Implies fingerprints.
  void add_receipts(const std::vector<std::string>& files);

  // The warnings are in the plan, and have not been printed.
  [[nodiscard]] Plan finish();

 private:
  const Workspace& workspace_;
  const Map& map_;
  std::optional<git::Commit> head_;
  bool strict_;
  std::string base_;
  bool fingerprints_tried_ = false;
  std::optional<Fingerprints> fingerprints_;
  std::optional<Receipts> receipts_;
};

Fingerprints fingerprints_of(const git::Repository& repository, const Map& map, const ObjectId& tree,
                             const Settings& settings);

// Empty, with a warning added, if the file is missing, damaged or of another version.
Receipts read_receipts(const std::string& file, std::vector<Problem>& warnings);

// Bad input if the id is too long to store.
void check_run_id(std::string_view option, const std::string& id);

}  // namespace ciplan::cli
