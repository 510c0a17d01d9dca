// What started a workflow run, from the runner's variables and the event's payload.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "map/model.h"

namespace ciplan::github {

// The GITHUB_* variables. Any may be empty.
struct Context {
  std::string event_name = {};
  std::string sha = {};
  std::string ref = {};
  std::string base_ref = {};
  std::string run_attempt = {};
  std::string head_ref = {};
};

// 1 for an empty text. What is no number may be a later attempt.
uint32_t attempt_number(const std::string& text);

enum class TriggerKind : uint8_t {
  pull_request,
  merge_group,
  push,            // To a branch.
  tag,             // A tag push, or a release.
  deletion,        // Of a branch or a tag.
  after_the_fact,  // Something was done to a merged pull request or to a release, whose code has had its run.
  on_demand,       // A schedule or a manual run.
  indirect,        // GITHUB_SHA is not the change, as on `pull_request_target`.
};

struct Trigger {
  Context context;
  TriggerKind kind = TriggerKind::indirect;
  std::string action = {};  // The activity, such as "edited". Empty if the event has none.
  std::string name = {};    // Of the branch or tag that was pushed, released or deleted.
  std::string target = {};  // The branch that the change is meant for. Empty if the payload does not say.
  std::string tip = {};     // The last commit of the change itself, which a test merge is not.
  std::string before = {};  // The tip that a push replaced.
  bool merged = false;
  std::vector<std::string> labels = {};
  std::string title = {};

  // The default branch is always one: compared with itself, it would never show a change.
  [[nodiscard]] bool is_push_to_long_lived(const GlobList& branches) const;

  // A push to a short-lived branch counts as a pull request. Nothing for what fits no event.
  [[nodiscard]] std::optional<Event> event(const GlobList& long_lived) const;

  // The number of the pull request that a bot pushed to this branch, if the map says that it is such a one.
  [[nodiscard]] std::optional<std::string> mirrored_pull_request(const Map& map) const;

  // Takes the target, the title and the labels from GitHub's record of that pull request. Returns why it
  // cannot, or "".
  std::string take_pull_request(const std::string& number, std::string_view record);

  // Whether this commit is GitHub's trial merge of the pull request, and no merge on the branch itself.
  [[nodiscard]] bool is_test_merge(const std::string& commit, const std::vector<std::string>& parents) const;

  // Whether this commit is GitHub's trial merge, but of another commit than the event's.
  [[nodiscard]] bool is_merge_of_other_tip(const std::string& commit, const std::vector<std::string>& parents) const;

  // Only a push is sure to bring a new trial merge. Otherwise it may still be the one for an earlier target.
  [[nodiscard]] bool may_keep_old_merge() const;

  // Schedules, manual runs and second attempts are asked for in order to run things again.
  [[nodiscard]] bool wants_fresh_run() const;
};

// A push counts as `push` here, whatever was pushed.
TriggerKind kind_of_trigger(std::string_view event_name);

// Throws an Error (bad input) if the payload is no JSON object, or does not say what was pushed or released.
Trigger parse_trigger(const Context& context, std::string_view file_name, std::string_view payload);

}  // namespace ciplan::github
