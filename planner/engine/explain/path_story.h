// What the map does with a changed path, as the sentences that `ciplan explain` prints, each with its place in the map.
#pragma once

#include <string>
#include <vector>

#include "engine/plan/classify.h"
#include "map/model.h"

namespace ciplan {

// One sentence of an explanation.
struct Step {
  enum class Kind : uint8_t { file, link, owner, rule, depends, input, needs, with, needed, cause, advice, row };

  Kind kind;
  std::string text;
  Place place = {};
  std::string yaml = {};  // For advice: what to write in the map.

  friend bool operator==(const Step& one, const Step& other) {
    return one.kind == other.kind && one.text == other.text && one.place.line == other.place.line;
  }
};

using Steps = std::vector<Step>;

std::string_view name_of(Step::Kind kind);

// The file, or the file and the link that leads to it.
Steps file_steps(const ChangedPath& changed);

// The owners and the rules. Owners that are classified alike share a step.
Steps verdict_steps(const Map& map, const ChangedPath& changed, const std::vector<Verdict>& verdicts);

// How to keep the path from running everything. Empty if the verdict does not.
Steps forcing_advice(const Map& map, const std::string& path, const Verdict& verdict);

// "match: ci/, tools/; inside: docs/"
std::string globs_of(const Rule& rule);

// " on rows with os=linux", or nothing.
std::string rows_phrase(const Map& map, std::optional<FilterId> filter);

}  // namespace ciplan
