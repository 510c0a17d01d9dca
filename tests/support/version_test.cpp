#include "support/version.h"

#include <doctest/doctest.h>

namespace ciplan {
namespace {

Version version_of(std::string_view text) { return parse_version(text, VersionScheme::either).value(); }

void check_ascending(const std::vector<std::string>& texts) {
  for (size_t one = 0; one < texts.size(); ++one) {
    for (size_t other = 0; other < texts.size(); ++other) {
      INFO(texts[one], " against ", texts[other]);
      CHECK(std::is_lt(version_of(texts[one]) <=> version_of(texts[other])) == (one < other));
    }
  }
}

TEST_CASE("PEP 440 versions have their proper order") {
  check_ascending({"0.9.9", "1.0.0.dev2", "1.0.0.dev10", "1.0.0a1.dev1", "1.0.0a1", "1.0.0a1.post1", "1.0.0a10",
                   "1.0.0b2", "1.0.0rc1", "1.0.0", "1.0.0.post0.dev1", "1.0.0.post0", "1.0.0.post10", "1.0.1.dev0",
                   "1.9.0", "1.10.0"});
}

TEST_CASE("SemVer versions have their proper order") {
  check_ascending({"1.0.0-2", "1.0.0-10", "1.0.0-99999999999999999999999", "1.0.0-RC", "1.0.0-alpha", "1.0.0-alpha.1",
                   "1.0.0-alpha.x", "1.0.0-beta.2", "1.0.0-beta.11", "1.0.0-rc.1", "1.0.0"});
  CHECK(version_of("1.0.0+build.07") == version_of("1.0.0"));
  CHECK(version_of("1.0.0-beta.2") == version_of("1.0.0b2"));
}

TEST_CASE("only canonical versions are read") {
  for (const char* text :
       {"",         "1",          "1.2",       "1.2.3.4",    "v1.2.3",           "01.2.3",
        "1.2.03",   "1..3",       "1.2.3 ",    "1!1.2.3",    "1.2.3rc",          "1.2.3rc01",
        "1.2.3c1",  "1.2.3.rc1",  "1.2.3a1b1", "1.2.3post1", "1.2.3.dev1.post1", "1.2.3-",
        "1.2.3-01", "1.2.3-a..b", "1.2.3-a_b", "1.2.3+",     "1.2.3rc1+local",   "1.2.99999999999999999999"}) {
    INFO(std::string(text));
    CHECK_FALSE(parse_version(text, VersionScheme::either));
  }
}

TEST_CASE("a scheme takes only its own spelling") {
  CHECK(parse_version("1.2.3rc1", VersionScheme::pep440));
  CHECK_FALSE(parse_version("1.2.3rc1", VersionScheme::semver));
  CHECK(parse_version("1.2.3-rc.1+x", VersionScheme::semver));
  CHECK_FALSE(parse_version("1.2.3-rc.1", VersionScheme::pep440));
  CHECK_FALSE(parse_version("1.2.3+local", VersionScheme::pep440));
}

TEST_CASE("prereleases, and the version after each") {
  const auto check = [](std::string_view text, bool is_prerelease, const std::string& next) {
    INFO(text);
    CHECK(version_of(text).is_prerelease() == is_prerelease);
    CHECK(next_patch_version(text) == next);
  };
  check("1.2.9", false, "1.2.10");
  check("1.2.3+build", false, "1.2.4");
  check("1.2.3.post1", false, "1.2.4");
  check("1.2.3.post1.dev1", true, "1.2.4");
  check("1.3.0rc1", true, "1.3.0");
  check("1.3.0rc1.post1", true, "1.3.0");
  check("1.3.0.dev1", true, "1.3.0");
  check("1.3.0-beta.1", true, "1.3.0");
}

TEST_CASE("a loose version has any count of numbers, padded or not") {
  const auto loose = [](std::string_view text) { return parse_version(text, VersionScheme::loose); };
  const std::vector<std::string> ascending = {"1",         "1.9.1", "2.0rc1",    "2.0",      "2.0.0.1", "2.1.post1",
                                              "24.04-rc1", "24.04", "2026.01.1", "2026.1.2", "2026.10"};
  for (size_t at = 1; at < ascending.size(); ++at)
    CHECK(loose(ascending[at - 1]).value() < loose(ascending[at]).value());
  CHECK(loose("2.0") == loose("02.0.0.0"));
  CHECK(loose("2.0.0.post1+cu12") == version_of("2.0.0.post1"));
  CHECK(loose("2026.01.1").value().in_series({2026, 1}));
  CHECK(loose("2").value().in_series({2, 0}));
  for (const char* text : {"", "x", "1.", "1..2", "1.2+", "1!2.0", "2026-01-15", "2.0.0.Final"})
    CHECK_FALSE(loose(text));
  for (const auto& [text, next] : {std::pair{"2026.01", "2026.02"},
                                   {"24.09", "24.10"},
                                   {"2.9", "2.10"},
                                   {"7", "8"},
                                   {"1.007", "1.008"},
                                   {"2.0rc1", "2.0"}}) {
    CHECK(next_patch_version(text) == std::string(next));
  }
}

TEST_CASE("tools spell one version in several ways") {
  CHECK(is_same_version("1.2rc1", "v1.2.0-RC.1+build"));
  CHECK(is_same_version("1.0.0-alpha2", "1.0.0a2"));
  CHECK(is_same_version("2026.1.1", "2026.01.1"));
  CHECK_FALSE(is_same_version("4.0.2", "4.1.0"));
  CHECK_FALSE(is_same_version("1.0.0", "1.0.0rc1"));
  CHECK_FALSE(is_same_version("1.0.0", "1.0.0.post1"));
  CHECK_FALSE(is_same_version("1.10", "1.1"));
  CHECK_FALSE(is_same_version("", "0.0.1"));
}

TEST_CASE("a changelog mentions a version only as a whole") {
  for (const char* prose :
       {"## [4.1.0] - 2026-01-02", "v4.1.0", "It is 4.1.0.", "s3-v4.1.0", "v4.0.2...v4.1.0", "## 4.1\n"})
    CHECK_MESSAGE(mentions_version(prose, "4.1.0"), std::string(prose));
  for (const char* prose : {"", "14.1.0", "4.1.0.1", "4.1.0rc1", "4.1.0-beta.1", "3.4.1.0", "4.1.01", "4.10"})
    CHECK_MESSAGE(!mentions_version(prose, "4.1.0"), std::string(prose));
  CHECK_FALSE(mentions_version("Fixes #4.", "4.0.0"));
  CHECK(mentions_version("# 4.1.0-rc.1", "4.1.0rc1"));
}

TEST_CASE("a series takes whole components") {
  CHECK(version_of("12.9.4").in_series(parse_series("12.9").value()));
  CHECK(version_of("13.5.0").in_series(parse_series("13").value()));
  CHECK_FALSE(version_of("12.90.4").in_series(parse_series("12.9").value()));
  for (const char* text : {"", "12.", "12.x", "012", "1.2.3.4"}) CHECK_FALSE(parse_series(text));
}

}  // namespace
}  // namespace ciplan
