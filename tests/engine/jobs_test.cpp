#include <doctest/doctest.h>

#include "helpers/maps.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

// The jobs of the first matrix in a full plan, each as "name: tasks".
Names all_jobs(const std::string& text) {
  const Map map = map_of(text);
  const Plan plan = plan_everything(map);
  Names jobs;
  for (const Job& job : plan.jobs[MatrixId{0}]) {
    std::string& line = jobs.emplace_back(job.name + ':');
    for (const TaskId task : job.tasks) line += ' ' + map.tasks[task].id;
  }
  return jobs;
}

}  // namespace

TEST_CASE("jobs per task, per row and per line") {
  const std::string map = R"(
lines:
  a: {status: maintenance, vars: {own: "1.0"}, where: {kit: "1.*"}}
  b: {status: current, vars: {own: "2.0"}, where: {kit: "2.*"}}
tasks: {build: false}
packages:
  base:
  lib: {lines: [a, b], tasks: {test: {where: {kit: "${own}"}}}}
matrices: {test: {axes: {os: linux}, rows: [{kit: "1.0"}, {kit: "1.5"}, {kit: "3.0"}, {arch: arm}], exclude: {kit: "9", os: linux}, per: )";
  CHECK(all_jobs(map + "line}}") == Names{"test@a (1.0): base:test lib:test@a", "test@a (1.5): base:test",
                                          "test (3.0): base:test", "test@a (arm): base:test lib:test@a",
                                          "test@b (arm): base:test lib:test@b"});
  CHECK(all_jobs(map + "row}}").back() == "test (arm): base:test lib:test@a lib:test@b");
  CHECK(all_jobs(map + "task}}").at(1) == "lib:test@a (1.0): lib:test@a");
}

TEST_CASE("an exclusion needs all its columns, and names stay unique") {
  CHECK(all_jobs("packages: {p: }\nmatrices: {m: {tasks: all, per: row, exclude: [{os: 'win*', py: 3.10}],\n"
                 "  rows: [{os: windows, py: 3.10}, {os: windows}, {os: windows}, {name: mine}]}}") ==
        Names{"m (windows): p:build p:test", "m (windows, row 2): p:build p:test", "mine: p:build p:test"});
}

TEST_CASE("shards are balanced by cost, and keep a task with what it needs") {
  const std::string map = R"(
tasks: {test: false, build: {needs: deps:build}}
packages:
  a: {tasks: {build: {cost: 3}}}
  between: {depends: a, tasks: {build: false}}
  b: {depends: between, tasks: {build: {cost: 3}}}
  none-built: {tasks: {build: false}}
  c: {depends: none-built, tasks: {build: {cost: 5}}}
  d: {depends: none-built, tasks: {build: {cost: 2}}}
  e: {tasks: {build: {cost: 0.5}}}
matrices: {build: {per: row, shards: )";
  CHECK(all_jobs(map + "2}}") == Names{"build 1/2: a:build b:build e:build", "build 2/2: c:build d:build"});
  CHECK(all_jobs(map + "9}}").size() == 4);
}

TEST_CASE("a matrix of over 256 jobs is whole, with a warning that names shards") {
  std::string text = "tasks: {build: false}\npackages:\n";
  for (int at = 0; at < 257; ++at) text += concat("  p", at, ":\n");
  const Plan plan = plan_everything(map_of(text));
  CHECK(plan.job_count() == 257);
  CHECK(plan.warnings.at(0).message == "the matrix 'test' has 257 jobs, and GitHub runs at most 256");
  CHECK(plan.warnings.at(0).hint.find("'shards'") != std::string::npos);
}

}  // namespace ciplan::testing
