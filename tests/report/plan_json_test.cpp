#include "report/json/plan_json.h"

#include <doctest/doctest.h>

#include "helpers/maps.h"

namespace ciplan::testing {

TEST_CASE("the plan as JSON") {
  const Map map = map_of(R"(lines: {v2: {status: current, vars: {kit: 2.10}}}
packages: {lib: {root: ., lines: v2, vars: {lang: c}}}
tasks: {test: {needs: build}}
rules: [{inside: "*.t", as: tests}]
matrices:
  build: {jobs: [compile, sign]}
  test: {rows: [{py: 3.10, gpus: 2, fast: true, answer: no, env: {A: null}}]})");
  CHECK(plan_json(map, make_plan(map, {.scope = files({"##[a].t"}), .baseline_run = "7"})) == R"json({
  "version": 1,
  "mode": "selective",
  "event": null,
  "base": null,
  "head": null,
  "tasks": [
    {"id": "lib:build@v2", "package": "lib", "task": "build", "line": "v2", "root": ".", "action": "reuse", "run_id": "7", "reason": {"kind": "baseline", "text": "lib:test@v2 needs it; it is unchanged since run 7"}},
    {"id": "lib:test@v2", "package": "lib", "task": "test", "line": "v2", "root": ".", "action": "run", "reason": {"kind": "changed", "text": "\u0023#[a].t changed", "path": "\u0023#[a].t", "rule": "ciplan.yml:5", "chain": ["lib@v2", "lib:test@v2"]}}
  ],
  "matrices": {
    "build": {
      "include": []
    },
    "test": {
      "include": [
        {"name": "lib:test@v2", "py": "3.10", "gpus": 2, "fast": true, "answer": "no", "env": {"A": null}, "package": "lib", "task": "test", "root": ".", "lang": "c", "line": "v2", "status": "current", "kit": "2.10", "tasks": ["lib:test@v2"], "packages": ["lib"]}
      ]
    }
  },
  "releases": [],
  "deferred": {},
  "reduced": false,
  "warnings": [],
  "gate": {
    "jobs": {"build": ["compile", "sign"], "test": ["test"]},
    "max_age_days": 7
  }
}
)json");
}

TEST_CASE("a job of several packages lists their roots by task, each once") {
  const Map map = map_of(R"(lines: {v1: {status: maintenance}, v2: {status: current}}
packages: {app: {root: apps/app, depends: lib, lines: [v1, v2]}, lib: {root: .}, rootless: {depends: lib}}
rules: [{inside: "*.t", as: tests}]
matrices: {both: {tasks: [build, test], per: row}})");
  const std::string json = matrices_json(map, make_plan(map, {.scope = files({"a.t", "apps/app/a.c"})}));
  CHECK_MESSAGE(json.find(R"("ciplan":{"roots":{"test":[".","apps/app"],"build":["apps/app"]}})") != std::string::npos,
                json);
}

}  // namespace ciplan::testing
