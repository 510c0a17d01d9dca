// A repository with one package on two release lines, for the tests of `release` and `drift`.
#pragma once

#include <string>

#include "formats/json.h"
#include "helpers/temp_repo.h"
#include "support/text.h"

namespace ciplan::testing {

// One commit. The roots `old` and `new` hold the same `lib.c`.
inline TempRepo repo_with_lines(const std::string& more_of_map = {}) {
  TempRepo repo;
  repo.write("ciplan.yml", R"(version: 1
lines:
  l12: {status: maintenance, series: "12"}
  l13: {status: current, series: "13"}
rules:
  - {inside: news/, run: none}
  - {inside: tests/, as: tests}
packages:
  lib:
    root: {l12: old, l13: new}
    release: {tag: "v{version}", notes: "{root}/news/{version}.md"}
)" + more_of_map);
  repo.write("old/lib.c", "1\n");
  repo.write("new/lib.c", "1\n");
  repo.commit();
  return repo;
}

// These fields of each item of a list in a JSON result: "lib l12; lib l13". Null is "-".
inline std::string listed_fields(const Outcome& outcome, std::string_view list,
                                 const std::vector<std::string>& fields) {
  if (outcome.out.empty()) return outcome.err;
  const Value document = parse_json("the result", outcome.out);
  std::vector<std::string> items;
  for (const Value& item : document[list].items) {
    std::vector<std::string> values;
    values.reserve(fields.size());
    for (const std::string& field : fields) values.push_back(item[field].is_null() ? "-" : item[field].text);
    items.push_back(join(values, " "));
  }
  return join(items, "; ");
}

inline std::string releases_in(const Outcome& outcome) {
  return listed_fields(outcome, "releases", {"package", "line", "root", "latest"});
}

inline std::string pending_in(const TempRepo& repo) {
  return listed_fields(repo.ciplan({"release", "--pending", "--json"}), "pending",
                       {"package", "line", "last_tag", "commits", "next"});
}

}  // namespace ciplan::testing
