// The two files that the gate reads. Each parser throws an Error (bad input) if its file is damaged.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/sha256.h"

namespace ciplan::github {

// What the gate needs of a plan.
struct GatePlan {
  struct Matrix {
    std::string name;
    size_t job_count = 0;
    std::vector<std::string> job_ids = {};  // Never empty.
    std::vector<Digest> earns = {};
  };

  std::vector<Matrix> matrices = {};
  std::string head = {};
  bool reduced = false;
  bool has_fingerprints = false;
  uint32_t max_age_days = 7;
};

GatePlan parse_gate_plan(std::string_view file_name, std::string_view bytes);

struct NeededJob {
  std::string result;                  // "success", "failure", "cancelled" or "skipped", so far.
  std::set<std::string> outputs = {};  // The names of those that are not empty.
};

// GitHub's `needs` context, by job id.
using Needs = std::map<std::string, NeededJob>;

Needs parse_needs(std::string_view file_name, std::string_view bytes);

}  // namespace ciplan::github
