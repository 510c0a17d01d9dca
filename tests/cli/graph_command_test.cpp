#include <doctest/doctest.h>

#include "helpers/desk.h"

namespace ciplan::testing {

TEST_CASE("graph marks a change only when asked") {
  const TempRepo repo = desk_repo();
  repo.write("tool/tool.c", "2");
  CHECK(repo.ciplan({"graph"}).out == "flowchart TD\n  n0[\"lib\"]\n  n1[\"app\"]\n  n2[\"tool\"]\n  n1 --> n0\n");
  CHECK(repo.ciplan({"graph", "--only-affected"})
            .out.starts_with("flowchart TD\n  n2[\"tool<br>changed, run build, test\"]:::changed\n  classDef"));
  CHECK(repo.ciplan({"graph", "--format", "dot", "lib"}).out.find(R"(n1 [label="app\nrun build, test", fillcolor)") !=
        std::string::npos);
  CHECK(repo.ciplan({"graph", "--format", "dto"}).err ==
        "ciplan: error: unknown format 'dto'\n  hint: did you mean 'dot'?\n");
}

TEST_CASE("graph keeps within Mermaid's limits, and says so") {
  const TempDir directory;
  directory.write("ciplan.yml", "version: 1\n" + chain_map(510));
  CHECK(directory.ciplan({"graph"}).err.starts_with("ciplan: warning: 9 of 510 packages are not drawn, since Mermaid"));
  CHECK(directory.ciplan({"graph", "--long"}).out.ends_with("  n509 --> n508\n"));
  CHECK(directory.ciplan({"graph", "--format", "dot"}).out.ends_with("  n509 -> n508;\n}\n"));
}

}  // namespace ciplan::testing
