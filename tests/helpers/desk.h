// One small project for the tests of preview, explain, graph and replay.
#pragma once

#include <string>

#include "engine/plan/plan.h"
#include "helpers/maps.h"
#include "helpers/temp_repo.h"

namespace ciplan::testing {

// Without its first line, "version: 1". Messages name its lines: `lib` is on 3, and the rules on 10 to 12.
inline const std::string desk_map = R"(packages:
  lib: {root: lib}
  app: {root: app, depends: lib}
  tool: {root: tool}
tasks:
  build: {cost: 1}
  test: {needs: [build, "deps:build"], cost: 4}
rules:
  - {match: "**/*.md", skip_symlinks: true, run: none}
  - {inside: tests/, as: tests}
  - {match: ci/, run: all}
)";

// One commit on main.
inline TempRepo desk_repo() {
  TempRepo repo;
  repo.write("ciplan.yml", "version: 1\n" + desk_map);
  for (const char* file : {"lib/lib.c", "lib/tests/t.c", "app/app.c", "tool/tool.c", "README.md"})
    repo.write(file, "1");
  repo.commit("first");
  return repo;
}

inline Request with_baseline(const Names& paths) { return {.scope = files(paths), .baseline_run = "7"}; }

// Each of p1, p2 ... depends on the one before it.
inline std::string chain_map(size_t length) {
  std::string text = "packages:\n  p0: {root: p0}\n";
  for (size_t at = 1; at < length; ++at) {
    const std::string name = 'p' + std::to_string(at);
    text.append("  ").append(name).append(": {root: ").append(name);
    text.append(", depends: p").append(std::to_string(at - 1)).append("}\n");
  }
  return text;
}

inline std::string first_line_of(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace ciplan::testing
