#include "git/worktree/ignore_rules.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <utility>

#include "support/glob.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

// Without the line's end, and the final spaces that no backslash protects.
std::string_view ignore_pattern_of(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  size_t end = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == ' ') continue;
    if (line[at] == '\\') ++at;
    end = at + 1;
  }
  return line.substr(0, end);
}

// git's sets may name a class of characters, as in `[[:digit:]]`.
std::string with_classes_spelt_out(std::string_view pattern) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 12> classes = {{{"[:alnum:]", "0-9A-Za-z"},
                                                                                      {"[:alpha:]", "A-Za-z"},
                                                                                      {"[:blank:]", " \t"},
                                                                                      {"[:cntrl:]", "\x01-\x1f\x7f"},
                                                                                      {"[:digit:]", "0-9"},
                                                                                      {"[:graph:]", "\\!-~"},
                                                                                      {"[:lower:]", "a-z"},
                                                                                      {"[:print:]", " -~"},
                                                                                      {"[:punct:]", "\\!-.:-@[-`{-~"},
                                                                                      {"[:space:]", " \t\n\r"},
                                                                                      {"[:upper:]", "A-Z"},
                                                                                      {"[:xdigit:]", "0-9A-Fa-f"}}};
  std::string out;
  std::optional<size_t> first_of_set;  // A `]` there does not close it.
  for (size_t at = 0; at < pattern.size();) {
    const std::string_view rest = pattern.substr(at);
    const auto* const named =
        std::ranges::find_if(classes, [&](const auto& one) { return rest.starts_with(one.first); });
    if (first_of_set && named != classes.end()) {
      out += named->second;
      at += named->first.size();
      continue;
    }
    if (rest[0] == '[' && !first_of_set) first_of_set = at + (rest.starts_with("[!") || rest.starts_with("[^") ? 2 : 1);
    if (rest[0] == ']' && first_of_set != at) first_of_set.reset();
    const std::string_view letter = rest.substr(0, rest[0] == '\\' ? 2 : 1);
    out += letter;
    at += letter.size();
  }
  return out;
}

// `**` takes any number of names. After a mismatch it is enough to let the latest one take one more.
bool segments_match(std::span<const std::string> segments, std::span<const std::string> names) {
  std::optional<size_t> after_stars;
  size_t resume_at = 0;
  size_t segment = 0;
  for (size_t name = 0; name < names.size();) {
    if (segment < segments.size() && segments[segment] == "**") {
      after_stars = ++segment;
      resume_at = name;
    } else if (segment < segments.size() && matches_wildcards(segments[segment], names[name])) {
      ++segment;
      ++name;
    } else if (after_stars) {
      segment = *after_stars;
      name = ++resume_at;
    } else {
      return false;
    }
  }
  return segment == segments.size();  // So a final `**` needs a name: `a/**` is not `a`.
}

// git's `?` and sets take one byte, and ours one character. So each byte becomes the character with its number.
std::string with_bytes_as_characters(std::string_view bytes) {
  std::string text;
  for (const char letter : bytes) {
    const auto byte = static_cast<uint8_t>(letter);
    if (byte >= 0x80) text += static_cast<char>(0xc0U | (byte >> 6U));
    text += byte >= 0x80 ? static_cast<char>(byte & 0xbfU) : letter;
  }
  return text;
}

std::vector<std::string> names_in(std::string_view path, bool ignores_case) {
  const std::string text = with_bytes_as_characters(ignores_case ? lowercase(path) : path);
  const std::vector<std::string_view> names = split(text, '/');
  return {names.begin(), names.end()};
}

}  // namespace

void IgnoreRules::push(std::string_view directory, std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  File& file = files_.emplace_back(File{directory.empty() ? 0 : split(directory, '/').size(), {}});
  for (const std::string_view line : split(text, '\n')) {
    std::string_view pattern = ignore_pattern_of(line);
    const bool is_negated = pattern.starts_with('!');
    const bool is_for_directories = pattern.ends_with('/');
    if (is_negated) pattern.remove_prefix(1);
    if (is_for_directories) pattern.remove_suffix(1);
    if (pattern.empty() || line.starts_with('#')) continue;
    const bool is_anchored = pattern.find('/') != std::string_view::npos;
    if (pattern.starts_with('/')) pattern.remove_prefix(1);
    const std::string from_directory = with_classes_spelt_out(concat(is_anchored ? "" : "**/", pattern));
    file.patterns.push_back({names_in(from_directory, ignores_case_), is_negated, is_for_directories});
  }
}

bool IgnoreRules::ignores(std::string_view path, bool is_directory) const {
  const std::vector<std::string> names = names_in(path, ignores_case_);
  for (const File& file : std::views::reverse(files_)) {
    for (const Pattern& pattern : std::views::reverse(file.patterns)) {
      if (pattern.is_for_directories && !is_directory) continue;
      if (segments_match(pattern.segments, std::span(names).subspan(file.depth))) return !pattern.is_negated;
    }
  }
  return false;
}

}  // namespace ciplan::git
