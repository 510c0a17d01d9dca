// Release versions: numbers with PEP 440's or SemVer's suffixes, in one order.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ciplan {

// All but `loose` take X.Y.Z alone. `loose` takes every version that another does, with the same value.
enum class VersionScheme : uint8_t { either, pep440, semver, loose };

struct Version {
  std::vector<uint64_t> release = {};  // Zeros at the end play no part: 2.0 is 2.0.0.
  std::vector<std::string> pre = {};   // SemVer's identifiers. PEP 440's `b2` is {"beta", "2"}.
  std::optional<uint64_t> post = {};
  std::optional<uint64_t> dev = {};

  [[nodiscard]] bool is_prerelease() const { return !pre.empty() || dev.has_value(); }
  [[nodiscard]] bool in_series(const std::vector<uint64_t>& series) const;

  // SemVer's build metadata is not kept, so it plays no part.
  friend std::strong_ordering operator<=>(const Version& one, const Version& other);
  friend bool operator==(const Version& one, const Version& other) { return std::is_eq(one <=> other); }
};

// None of PEP 440's aliases or epochs. Only `loose` takes leading zeros, and a local part after any suffix.
std::optional<Version> parse_version(std::string_view text, VersionScheme scheme);

// One to three numbers, as in "12.9".
std::optional<std::vector<uint64_t>> parse_series(std::string_view text);
std::string series_text(const std::vector<uint64_t>& series);

// The first final release above a valid version, padded as that is. A prerelease leads up to its own numbers.
std::string next_patch_version(std::string_view text);

// Whether two tools' spellings mean one version, as "1.2rc1" and "v1.2.0-RC.1+build" do.
bool is_same_version(std::string_view one, std::string_view other);

// Whether prose names this very version, and not only one that starts or ends like it.
bool mentions_version(std::string_view prose, std::string_view version);

// How a version is written, for messages.
std::string_view version_form(VersionScheme scheme);

}  // namespace ciplan
