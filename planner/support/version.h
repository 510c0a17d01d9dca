// Release versions: X.Y.Z with PEP 440's or SemVer's suffixes, in one order.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ciplan {

enum class VersionScheme : uint8_t { either, pep440, semver };

struct Version {
  std::array<uint64_t, 3> release = {};
  std::vector<std::string> pre = {};  // SemVer's identifiers. PEP 440's `b2` is {"beta", "2"}.
  std::optional<uint64_t> post = {};
  std::optional<uint64_t> dev = {};

  [[nodiscard]] bool is_prerelease() const { return !pre.empty() || dev.has_value(); }
  [[nodiscard]] bool in_series(const std::vector<uint64_t>& series) const;

  // SemVer's build metadata is not kept, so it plays no part.
  friend std::strong_ordering operator<=>(const Version& one, const Version& other);
  friend bool operator==(const Version&, const Version&) = default;
};

// Only canonical spellings: no leading zeros, and none of PEP 440's aliases, epochs or local parts.
std::optional<Version> parse_version(std::string_view text, VersionScheme scheme);

// One to three numbers, as in "12.9".
std::optional<std::vector<uint64_t>> parse_series(std::string_view text);

// "X.Y.Z" of the first final release above this version: a prerelease leads up to its own numbers.
std::string next_patch_version(const Version& version);

// What may follow X.Y.Z, for messages.
std::string_view version_suffixes(VersionScheme scheme);

}  // namespace ciplan
