#include <doctest/doctest.h>

#include "helpers/maps.h"
#include "report/json/plan_json.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

std::string labels_of(const Map& map, const Rows& rows) {
  Names labels;
  for (const RowId row : rows) labels.push_back(map.rows[row].label);
  return join(labels, "; ");
}

TEST_CASE("a nested column is reached with a dot, and names the rows that nothing else tells apart") {
  const auto with = [](const std::string& where, const std::string& exclude) {
    return map_of(concat("packages: {a: }\ntasks: {build: false, test: {where: {", where, "}}}\n",
                         "matrices: {test: {exclude: [", exclude,
                         "], rows: [{os: x}, {os: x, ENV: {MODE: torch}}, {os: y, ENV: {MODE: numba}}]}}"));
  };
  const auto rows = [](const Map& map, const Settings& settings = {}) {
    return labels_of(map, plan_everything(map, settings).tasks.at(0).rows);
  };
  CHECK(rows(with("", "")) == "x; x, torch; y");
  CHECK(rows(with("ENV.MODE: numba", "")) == "x; y");
  CHECK(rows(with("", "{ENV.MODE: numba}")) == "row 1; torch");
  CHECK(rows(with("", ""), {{"ENV.MODE", "torch"}}) == "x; x, torch");
}

TEST_CASE("null and the booleans of a row are what a workflow takes them for") {
  const Map map = map_of(
      "packages: {a: {vars: {v: NULL}}}\ntasks: {build: false}\n"
      "matrices: {test: {axes: {x: [~]}, rows: [{a: null, b: False, c: True, d: 'null', e: {f: ~}}]}}");
  const std::string json = plan_json(map, plan_everything(map));
  CHECK(json.find(R"("x": null, "a": null, "b": false, "c": true, "d": "null", "e": {"f": null})") !=
        std::string::npos);
  CHECK(json.find(R"("v": null)") != std::string::npos);
}

}  // namespace
}  // namespace ciplan::testing
