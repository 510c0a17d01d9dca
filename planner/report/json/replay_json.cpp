#include "report/json/replay_json.h"

#include <array>
#include <charconv>

#include "formats/json_output.h"
#include "report/replay.h"

namespace ciplan {
namespace {

// To twelve digits, which hides the rounding errors of a sum. A whole number gets no ".0".
Json minutes_json(double minutes) {
  std::array<char, 32> digits = {};
  return Json::parse(
      digits.data(),
      std::to_chars(digits.data(), digits.data() + digits.size(), minutes, std::chars_format::general, 12).ptr);
}

Json workload_json(const Map& map, const Workload& workload) {
  Json runs = Json::object();
  for (const std::string& name : map.task_names) add_member(runs, name, workload.runs_of(name));
  return {{"jobs", workload.jobs},
          {"minutes", minutes_json(workload.minutes)},
          {"runs", workload.runs},
          {"runs_by_task", std::move(runs)}};
}

}  // namespace

std::string replay_json(const Map& map, const Replay& replay, const std::string& range) {
  JsonDocument document("the replay", "give a shorter range");
  document.add("version", 1);
  document.add("range", range);
  document.add("commit_count", replay.commits.size());
  Json modes;
  for (const ReplayMode mode : replay_modes) add_member(modes, name_of(mode), replay.count(mode));
  document.add("modes", std::move(modes));
  document.add("everything", workload_json(map, replay.everything));
  document.add("by_diff", workload_json(map, replay.by_diff));
  document.add("with_receipts", workload_json(map, replay.by_receipts));
  document.add_list("forcing_paths", replay.forcing_paths, [&](const ForcingPath& forcing) -> Json {
    return {{"path", forcing.path},
            {"commits", forcing.commits},
            {"alone", forcing.alone},
            {"cause", name_of(forcing.cause)},
            {"rule", forcing.place.line == 0 ? Json() : Json(map.locate(forcing.place))}};
  });
  document.add_list("commits", replay.commits, [&](const ReplayedCommit& commit) -> Json {
    return {{"id", commit.id},
            {"time", commit.time},
            {"subject", commit.subject},
            {"mode", name_of(commit.mode)},
            {"by_diff", workload_json(map, commit.by_diff)},
            {"with_receipts", workload_json(map, commit.by_receipts)}};
  });
  return document.finish();
}

}  // namespace ciplan
