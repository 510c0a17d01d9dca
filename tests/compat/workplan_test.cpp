#include <doctest/doctest.h>

#include "formats/json.h"
#include "helpers/maps.h"
#include "helpers/temp_repo.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

const std::string versions_yaml = R"(schema_version: 2
cuda:
  bindings:
    package_roots:
      new: {toolkit_version: "14.0.1", release_status: current}
      kept/old: {toolkit_version: "13.4.2", release_status: maintenance}
)";

struct BindingsRepo : TempRepo {
  std::string base;

  explicit BindingsRepo(const std::string& changed) {
    write("ci/versions.yml", versions_yaml);
    base = commit();
    write(changed, "x");
    commit();
  }

  [[nodiscard]] Value workplan(Names words = {}) const {
    words.insert(words.begin(), {"workplan", "--merge-base", base, "--baseline-run-id", "9"});
    return parse_json("workplan", ciplan(words).out);
  }
};

}  // namespace

TEST_CASE("the workplan has the script's bytes, for roots of any name") {
  const BindingsRepo repo("kept/old/cuda/x.pyx");
  const std::string on = R"({"needs_build":true,"needs_test":true})";
  const std::string off = R"({"needs_build":false,"needs_test":false})";
  const std::string by_root =
      concat(R"({"needs_build":true,"needs_test":true,"package_roots":{"kept/old":)", on, R"(,"new":)", off, "}}");
  const std::string expected = concat(
      R"({"baseline":{"run_id":"9","sha":")", repo.base,
      R"("},"jobs":{"core_api_checks":false,"platforms":{"linux":true,"windows":true},)",
      R"("sdist_package_roots":{"kept/old":true,"new":false},"sdist_tests":true,"test_cuda_majors":{"cu13":true,"cu14":false}},)",
      R"("merge_base":")", repo.base, R"(","modules":{"bindings":)", by_root, R"(,"core":{"cuda_majors":{"cu13":)", on,
      R"(,"cu14":{"needs_build":true,"needs_test":false}},"needs_build":true,"needs_test":true},"pathfinder":)", off,
      R"(,"python":)", by_root, R"(},"sources":{"pathfinder":"artifact"}})", '\n');
  CHECK(repo.ciplan({"workplan", "--merge-base", repo.base, "--baseline-run-id", "9"}).out == expected);

  repo.write("out", "earlier=1\n");
  CHECK(repo.ciplan({"workplan", "--merge-base", repo.base, "--baseline-run-id", "9", "--github-output", "out",
                     "--github-step-summary", "summary"})
            .out.empty());
  CHECK(
      repo.read("out") ==
      "earlier=1\n"
      R"(bindings-config={"package_roots":[{"ctk_target":"14.0","cuda_major":"14","cuda_variant":"cu14","package_root":"new",)"
      R"("release_status":"current","toolkit_version":"14.0.1"},{"ctk_target":"13.4","cuda_major":"13","cuda_variant":"cu13",)"
      R"("package_root":"kept/old","release_status":"maintenance","toolkit_version":"13.4.2"}],"schema_version":2})"
      "\nworkplan=" +
          expected);
  CHECK(repo.read("summary").starts_with("\n### CI workplan\n```json\n{\n  \"baseline\": {\n    \"run_id\": \"9\",\n"));
  CHECK(repo.read("summary").ends_with("    \"pathfinder\": \"artifact\"\n  }\n}\n```\n"));
}

TEST_CASE("the workplan warns of nothing, with its own map or with the shipped one") {
  const BindingsRepo repo("README.md");
  CHECK(repo.ciplan({"workplan"}).err.empty());
  const std::string shipped_map = CIPLAN_SOURCE_DIR "/config/cuda-python.yml";
  const std::string versions = CIPLAN_SOURCE_DIR "/examples/cuda-python/ci/versions.yml";
  const Outcome shipped = repo.ciplan({"workplan", "--config", shipped_map, "--versions", versions});
  CHECK(shipped.err.empty());
  CHECK(shipped.exit == 0);
}

TEST_CASE("one system's test tooling runs only that system") {
  CHECK(json_text(BindingsRepo("ci/tools/install_gpu_driver.ps1").workplan()["jobs"]["platforms"]) ==
        R"({"linux":false,"windows":true})");
}

TEST_CASE("a v tag plans one line, and another tag or no baseline plans everything") {
  const BindingsRepo repo("README.md");
  const Value release = repo.workplan({"--release-tag", "v13.4.5"});
  CHECK(json_text(release["jobs"]["sdist_package_roots"]) == R"({"kept/old":true,"new":false})");
  CHECK(release["modules"]["core"]["needs_build"].text == "false");
  CHECK(release["sources"]["pathfinder"].text == "published");
  CHECK(release["baseline"]["run_id"].text.empty());
  CHECK(release["merge_base"].text == repo.base);
  for (const Value& full :
       {repo.workplan({"--release-tag", "anything"}),
        parse_json("workplan", repo.ciplan({"workplan", "--merge-base", "", "--release-tag="}).out)}) {
    CHECK(full["modules"]["pathfinder"]["needs_build"].is_true());
    CHECK(full["baseline"]["sha"].text.empty());
  }
  CHECK(repo.ciplan({"workplan", "--release-tag", "v12.9.1"}).exit == 2);
  CHECK(repo.ciplan({"workplan", "--github-step-summary", "summary"}).exit == 2);
}

TEST_CASE("a bad versions file is refused with its place") {
  const TempDir dir;
  const auto fault = [&](const std::string& from, const std::string& to) {
    dir.write("v.yml", replace_all(versions_yaml, from, to));
    return std::string(split(dir.ciplan({"workplan", "--versions", "v.yml"}).err, '\n')[0]);
  };
  CHECK(fault("14.0.1", "14.0") == "v.yml:5:30: error: '14.0' is not a toolkit version");
  CHECK(fault("version: 2", "version: 1") == "v.yml:1:17: error: 'schema_version' must be 2");
  CHECK(
      fault("14.0.1", "13.5.0")
          .starts_with("v.yml:4:5: error: cuda.bindings.package_roots must hold one current and one maintenance root"));
}

}  // namespace ciplan::testing
