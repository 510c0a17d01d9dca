#include <doctest/doctest.h>

#include "helpers/maps.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

const std::string line_from_file = R"(lines:
  old:
    from: {file: versions.yml, key: roots.lib_12}
    status: ${status}
    series: ${kit.version:2}
    vars: {kit: "${kit.version}"}
    where: {cuda: "${kit.version:1}.*"}
packages: {lib: {root: lib, lines: old}}
matrices: {build: , test: {axes: {cuda: ["12.9", "13.0"]}}}
)";

TEST_CASE("a line takes its values from a file, and a change to that file selects everything") {
  const Map map = map_of(line_from_file, "roots: {lib_12: {status: maintenance, kit: {version: 12.9.1}}, note: x}");
  const Line& line = map.lines[LineId{0}];
  CHECK(line.status == LineStatus::maintenance);
  CHECK(line.series == std::vector<uint64_t>{12, 9});
  CHECK(line.vars.at(0).text == "12.9.1");
  CHECK(planned(map, plan_everything(map), "lib:test@old").rows.size() == 1);
  CHECK(map.warnings.empty());
  CHECK(make_plan(map, {files({"versions.yml"})}).full_reason->text ==
        "versions.yml changed, and the plan is made from it");
}

TEST_CASE("an entry that no line takes gets a warning") {
  const Map map =
      map_of(line_from_file, "roots:\n  lib_12: {status: current, kit: {version: 12.9.1}}\n  lib: {status: current}");
  CHECK(map.warnings.at(0).message == "no line takes the entry 'lib' at rows.yml:3");
}

TEST_CASE("what a line's file lacks is named") {
  CHECK(mistakes_of(line_from_file).starts_with("4:18 the file 'versions.yml' does not exist"));
  CHECK(mistakes_of(line_from_file, "roots: {lib_13: {}}") ==
        "4:37 the file has no key 'lib_12' | did you mean 'lib_13'?");
  CHECK(mistakes_of(line_from_file, "roots: {lib_12: {staus: current, kit: {version: 12.9.1}}}") ==
        "5:13 this line's entry in 'rows.yml' has no 'status' | did you mean 'staus'?");
  CHECK(mistakes_of(line_from_file, "roots: {lib_12: {status: beta, kit: {version: 12.9.1}}}")
            .starts_with("5:13 'status' cannot be 'beta'"));
}

}  // namespace
}  // namespace ciplan::testing
