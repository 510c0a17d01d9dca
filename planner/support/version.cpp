#include "support/version.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "support/text.h"

namespace ciplan {
namespace {

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<uint64_t> take_number(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  if (digits.empty() || digits.size() > 18 || (digits.size() > 1 && digits[0] == '0')) return std::nullopt;
  text.remove_prefix(digits.size());
  return std::stoull(std::string(digits));
}

std::optional<Version> with_pep440_suffix(Version version, std::string_view rest) {
  for (const auto& [mark, name] : {std::pair{"a", "alpha"}, {"b", "beta"}, {"rc", "rc"}}) {
    if (!take(rest, mark)) continue;
    const std::optional<uint64_t> number = take_number(rest);
    if (!number) return std::nullopt;
    version.pre = {name, std::to_string(*number)};
    break;
  }
  for (const auto& [mark, field] : {std::pair{".post", &version.post}, {".dev", &version.dev}}) {
    if (!take(rest, mark)) continue;
    *field = take_number(rest);
    if (!*field) return std::nullopt;
  }
  return rest.empty() ? std::optional(std::move(version)) : std::nullopt;
}

bool is_semver_identifier(std::string_view text) {
  constexpr std::string_view allowed = "0123456789-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return !text.empty() && text.find_first_not_of(allowed) == std::string_view::npos;
}

std::optional<Version> with_semver_suffix(Version version, std::string_view rest) {
  if (const size_t plus = rest.find('+'); plus != std::string_view::npos) {
    if (!std::ranges::all_of(split(rest.substr(plus + 1), '.'), is_semver_identifier)) return std::nullopt;
    rest = rest.substr(0, plus);
  }
  if (rest.empty()) return version;
  if (!take(rest, "-")) return std::nullopt;
  for (const std::string_view part : split(rest, '.')) {
    if (!is_semver_identifier(part) || (is_digits(part) && part.size() > 1 && part[0] == '0')) return std::nullopt;
    version.pre.emplace_back(part);
  }
  return version;
}

// Numbers come before words, and compare by value whatever their length.
std::strong_ordering compare_identifiers(const std::string& one, const std::string& other) {
  const auto rank = [](const std::string& text) { return is_digits(text) ? text.size() : SIZE_MAX; };
  return rank(one) != rank(other) ? rank(one) <=> rank(other) : one <=> other;
}

// 1.0.0.dev1 comes before every other prerelease of 1.0.0.
int phase(const Version& version) {
  if (!version.pre.empty()) return 1;
  return version.dev && !version.post ? 0 : 2;
}

}  // namespace

bool Version::in_series(const std::vector<uint64_t>& series) const {
  return series.size() <= release.size() && std::equal(series.begin(), series.end(), release.begin());
}

std::strong_ordering operator<=>(const Version& one, const Version& other) {
  if (one.release != other.release) return one.release <=> other.release;
  if (phase(one) != phase(other)) return phase(one) <=> phase(other);
  if (one.pre != other.pre) {
    return std::lexicographical_compare_three_way(one.pre.begin(), one.pre.end(), other.pre.begin(), other.pre.end(),
                                                  compare_identifiers);
  }
  if (one.post != other.post) return one.post <=> other.post;
  constexpr uint64_t finished = std::numeric_limits<uint64_t>::max();
  return one.dev.value_or(finished) <=> other.dev.value_or(finished);
}

std::optional<Version> parse_version(std::string_view text, VersionScheme scheme) {
  Version version;
  for (size_t at = 0; at < version.release.size(); ++at) {
    const std::optional<uint64_t> number = at == 0 || take(text, ".") ? take_number(text) : std::nullopt;
    if (!number) return std::nullopt;
    version.release[at] = *number;
  }
  if (scheme != VersionScheme::semver) {
    if (auto parsed = with_pep440_suffix(version, text)) return parsed;
  }
  return scheme == VersionScheme::pep440 ? std::nullopt : with_semver_suffix(version, text);
}

std::optional<std::vector<uint64_t>> parse_series(std::string_view text) {
  std::vector<uint64_t> series;
  for (std::string_view part : split(text, '.')) {
    const std::optional<uint64_t> number = take_number(part);
    if (!number || !part.empty() || series.size() == 3) return std::nullopt;
    series.push_back(*number);
  }
  return series;
}

std::string next_patch_version(const Version& version) {
  const auto [major, minor, patch] = version.release;
  return concat(major, '.', minor, '.', version < Version{version.release} ? patch : patch + 1);
}

std::string_view version_suffixes(VersionScheme scheme) {
  if (scheme == VersionScheme::pep440) return "[(a|b|rc)N][.postN][.devN]";
  return scheme == VersionScheme::semver ? "[-PRERELEASE][+BUILD]" : "[PEP 440 or SemVer suffix]";
}

}  // namespace ciplan
