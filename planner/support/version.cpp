#include "support/version.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "support/text.h"

namespace ciplan {
namespace {

constexpr std::string_view version_digits = "0123456789";
constexpr std::string_view version_letters = "abcdefghijklmnopqrstuvwxyz";

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view leading(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_first_not_of(characters));
}

std::optional<uint64_t> take_number(std::string_view& text, bool may_be_padded = false) {
  const std::string_view digits = leading(text, version_digits);
  if (digits.empty() || digits.size() > 18) return std::nullopt;
  if (digits.size() > 1 && digits[0] == '0' && !may_be_padded) return std::nullopt;
  text.remove_prefix(digits.size());
  return std::stoull(std::string(digits));
}

// As many as follow each other with dots between.
std::vector<uint64_t> take_numbers(std::string_view& text, bool may_be_padded) {
  std::vector<uint64_t> numbers;
  for (std::string_view rest = text; numbers.empty() || take(rest, "."); text = rest) {
    const std::optional<uint64_t> number = take_number(rest, may_be_padded);
    if (!number) break;
    numbers.push_back(*number);
  }
  return numbers;
}

uint64_t number_at(const Version& version, size_t at) { return at < version.release.size() ? version.release[at] : 0; }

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

std::optional<Version> with_loose_suffix(const Version& version, std::string_view rest) {
  const size_t plus = std::min(rest.find('+'), rest.size());
  if (!with_semver_suffix(version, rest.substr(plus))) return std::nullopt;
  if (auto parsed = with_pep440_suffix(version, rest.substr(0, plus))) return parsed;
  // 2026-01-15 is a date, and no prerelease of 2026.
  if (version.release.size() < 3 && rest.size() > 1 && is_digits(rest.substr(1, 1))) return std::nullopt;
  return with_semver_suffix(version, rest);
}

// The numbers and the words of a version, without what differs between spellings.
std::vector<std::string> plain_spelling(std::string_view written) {
  static const std::map<std::string_view, std::string_view> aliases = {{"alpha", "a"}, {"beta", "b"}, {"c", "rc"}};
  const std::string lower = lowercase(trim(written.substr(0, written.find('+'))));
  std::string_view text = lower;
  take(text, "v");
  std::vector<uint64_t> numbers = take_numbers(text, true);
  while (!numbers.empty() && numbers.back() == 0) numbers.pop_back();
  std::vector<std::string> parts = {""};
  for (const uint64_t number : numbers) parts.front() += concat(number, '.');
  while (!text.empty()) {
    if (const std::optional<uint64_t> number = take_number(text, true)) {
      parts.push_back(std::to_string(*number));
      continue;
    }
    const std::string_view word = leading(text, is_digits(text.substr(0, 1)) ? version_digits : version_letters);
    if (!word.empty()) parts.emplace_back(aliases.contains(word) ? aliases.at(word) : word);
    text.remove_prefix(std::max<size_t>(word.size(), 1));
  }
  return parts;
}

}  // namespace

bool Version::in_series(const std::vector<uint64_t>& series) const {
  for (size_t at = 0; at < series.size(); ++at) {
    if (number_at(*this, at) != series[at]) return false;
  }
  return true;
}

std::strong_ordering operator<=>(const Version& one, const Version& other) {
  for (size_t at = 0; at < std::max(one.release.size(), other.release.size()); ++at) {
    if (number_at(one, at) != number_at(other, at)) return number_at(one, at) <=> number_at(other, at);
  }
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
  const Version version = {take_numbers(text, scheme == VersionScheme::loose)};
  if (scheme == VersionScheme::loose) return version.release.empty() ? std::nullopt : with_loose_suffix(version, text);
  if (version.release.size() != 3) return std::nullopt;
  if (scheme != VersionScheme::semver) {
    if (auto parsed = with_pep440_suffix(version, text)) return parsed;
  }
  return scheme == VersionScheme::pep440 ? std::nullopt : with_semver_suffix(version, text);
}

std::optional<std::vector<uint64_t>> parse_series(std::string_view text) {
  std::vector<uint64_t> series = take_numbers(text, false);
  if (!text.empty() || series.empty() || series.size() > 3) return std::nullopt;
  return series;
}

std::string series_text(const std::vector<uint64_t>& series) {
  std::string text;
  for (const uint64_t number : series) text += concat(text.empty() ? "" : ".", number);
  return text;
}

std::string next_patch_version(std::string_view text) {
  const Version version = parse_version(text, VersionScheme::loose).value();
  std::string_view suffix = text;
  take_numbers(suffix, true);
  std::string numbers(text.substr(0, text.size() - suffix.size()));
  if (version < Version{version.release}) return numbers;
  const std::string last = std::to_string(version.release.back() + 1);
  const size_t width = numbers.size() - (numbers.rfind('.') + 1);
  numbers.resize(numbers.size() - std::min(width, last.size()));
  return numbers + last;
}

bool is_same_version(std::string_view one, std::string_view other) {
  return plain_spelling(one) == plain_spelling(other);
}

bool mentions_version(std::string_view prose, std::string_view version) {
  const std::vector<std::string> wanted = plain_spelling(version);
  const std::string characters = concat(version_digits, version_letters, ".-");
  const std::string text = replace_all(lowercase(prose), "..", " ");  // Links compare v1.0.0...v1.1.0.
  for (size_t at = text.find_first_of(version_digits); at != std::string::npos;) {
    const std::string_view word = leading(std::string_view(text).substr(at, 128), characters);
    // "#4" is no mention of 4.0.0.
    const bool is_dotted = word.substr(0, word.size() - 1).find('.') != std::string_view::npos;
    if ((is_dotted || version.find('.') == std::string_view::npos) && plain_spelling(word) == wanted) return true;
    at = text.find_first_of(version_digits, at + leading(word, "0123456789.").size());
  }
  return false;
}

std::string_view version_form(VersionScheme scheme) {
  constexpr std::array forms = {"X.Y.Z[PEP 440 or SemVer suffix], with no leading zeros",
                                "X.Y.Z[(a|b|rc)N][.postN][.devN], with no leading zeros",
                                "X.Y.Z[-PRERELEASE][+BUILD], with no leading zeros",
                                "numbers with dots between, and perhaps a PEP 440 or SemVer suffix"};
  return forms.at(static_cast<size_t>(scheme));
}

}  // namespace ciplan
