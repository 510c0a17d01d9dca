// For `ciplan replay`: how much of the work of many plans each rule, folder and package has caused.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/explain/map_edit.h"
#include "engine/plan/plan.h"

namespace ciplan {

struct Cost {
  size_t commits = 0;  // In which it had a share.
  double jobs = 0;
  double minutes = 0;

  Cost& operator+=(const Cost& other);
};

template <class Cause>
using Ranking = std::vector<std::pair<Cause, Cost>>;

// Each of the first three adds up to the work of all the plans.
struct Costs {
  std::map<std::string, Cost> rules;
  std::map<std::string, Cost> folders;
  std::map<std::string, Cost> packages;
  std::map<MapEdit, Cost> edits;  // The share of the paths that each would match: a hint of what is worth measuring.

  Costs& operator+=(const Costs& other);
};

// Shares out the work of one plan among the changed paths.
Costs costs_of(const Map& map, const Plan& plan, const ChangedPaths& changed, Classifier& classifier,
               const RuleProposer& proposer);

// The most costly first.
template <class Cause>
Ranking<Cause> ranked(const std::map<Cause, Cost>& costs, bool by_minutes) {
  Ranking<Cause> ranking(costs.begin(), costs.end());
  std::ranges::stable_sort(ranking, std::greater(),
                           [&](const auto& entry) { return by_minutes ? entry.second.minutes : entry.second.jobs; });
  return ranking;
}

}  // namespace ciplan
