#include <doctest/doctest.h>

#include "helpers/temp_repo.h"

namespace ciplan::testing {
namespace {

TempRepo repo_without_map() {
  TempRepo repo;
  repo.write("go.work", "use (\n./app\n./lib\n)\n");
  repo.write("lib/go.mod", "module example.com/lib\n");
  repo.write("app/go.mod", "module example.com/app\nrequire example.com/lib v0.0.0\n");
  repo.write("lib/lib.go", "package lib\n");
  repo.write("app/app.go", "package app\n");
  repo.commit();
  return repo;
}

bool has_text(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace

TEST_CASE("with no map, the packages are discovered, and ciplan says so") {
  const TempRepo repo = repo_without_map();
  const Outcome graph = repo.ciplan({"graph"});
  CHECK(graph.out == "flowchart TD\n  n0[\"app\"]\n  n1[\"lib\"]\n  n0 --> n1\n");
  CHECK(graph.err.starts_with("ciplan: warning: there is no ciplan.yml, so the packages are read from the manifests"));
  const Outcome tag = repo.ciplan({"plan", "--tag", "v1.0.0"});
  CHECK(tag.exit == 2);
  CHECK(tag.out.empty());
  CHECK(has_text(tag.err, "releases nothing, since there is no ciplan.yml"));
}

TEST_CASE("deleting the map runs everything") {
  const TempRepo repo = repo_without_map();
  repo.write(".github/ciplan.yml", "version: 1\ndiscover: true\n");
  repo.commit();
  repo.remove(".github");
  repo.commit();
  CHECK(has_text(repo.ciplan({"plan", "--since", "HEAD~1"}).out,
                 ".github/ciplan.yml changed, and the plan is made from it"));
}

TEST_CASE("the local commands discover on disk") {
  const TempRepo repo;
  repo.write("ciplan.yml", "version: 1\ndiscover: {folders: {root: c/*}, depends: {file: graph.yml}}\n");
  for (const std::string name : {"bus", "fan", "lamp"}) repo.write("c/" + name + "/a.c", "");
  repo.write("graph.yml", "lamp: [bus]\n");
  repo.commit();
  repo.remove("c/bus");
  repo.write("graph.yml", "lamp: []\n");
  CHECK(has_text(repo.ciplan({"explain", "lamp:test"}).out, R"(lamp:test runs in 1 job.
  file     graph.yml
  owner    lamp, by discovery (ciplan.yml:2)
  rule     lamp no longer depends on bus, so it counts as 'source'
)"));
  CHECK(has_text(repo.ciplan({"explain"}).out, "no package that is left read it, so it runs nothing"));
  CHECK(has_text(repo.ciplan({"preview"}).out, "2 of 4 jobs"));
  CHECK(repo.ciplan({"check"}).exit == 0);
}

TEST_CASE("check warns of a folders' glob only if it matches for none of them, and then once") {
  const TempRepo repo;
  repo.write("ciplan.yml", "version: 1\ndiscover: {folders: {root: c/*, extra_paths: ['t/{name}/', 'x/{name}/']}}\n");
  for (const std::string path : {"c/bus/a.c", "c/fan/a.c", "t/fan/a.c"}) repo.write(path, "");
  const Outcome check = repo.ciplan({"check"});
  CHECK(has_text(check.err, "'x/bus/' in 'extra_paths' matches no file"));
  CHECK(has_text(check.out, "0 errors, 1 warning "));
}

TEST_CASE("check warns once of a manifest that discovery cannot read") {
  const TempRepo repo;
  repo.write("ciplan.yml", "version: 1\ndiscover: true\n");
  repo.write("a/package.json", R"({"name": "a"})");
  repo.write("b/package.json", "{");
  CHECK(has_text(repo.ciplan({"check"}).out, "0 errors, 1 warning "));
}

TEST_CASE("preview names the version that changed in a lockfile") {
  const TempRepo repo;
  const auto lock = [&](const std::string& version) {
    repo.write("Cargo.lock",
               "version = 3\n[[package]]\nname = 'a'\nversion = '1.0.0'\ndependencies = ['log']\n"
               "[[package]]\nname = 'log'\nsource = 'registry+x'\nversion = '" +
                   version + "'\n");
  };
  repo.write("Cargo.toml", "[workspace]\nmembers = ['a']\n");
  repo.write("a/Cargo.toml", "[package]\nname = 'a'\n[dependencies]\nlog = '0.4'\n");
  lock("0.4.1");
  repo.commit();
  lock("0.4.2");
  CHECK(has_text(repo.ciplan({"preview"}).out, "log 0.4.1 to 0.4.2 in Cargo.lock"));
}

TEST_CASE("a blobless clone that lacks the base's manifests runs everything") {
  const TempRepo origin = repo_without_map();
  origin.write("app/go.mod", "module example.com/app\n");
  origin.commit();
  const Outcome plan = origin.clone({"--filter=blob:none"}).ciplan({"plan", "--since", "HEAD~1"});
  CHECK(plan.exit == 0);
  CHECK(has_text(plan.err, "everything runs, since the change cannot be known"));
}

}  // namespace ciplan::testing
