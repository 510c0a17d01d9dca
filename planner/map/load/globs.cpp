// Reads lists of globs, as people bring them from other tools.
#include <algorithm>

#include "map/limits.h"
#include "map/load/reader.h"
#include "support/text.h"

namespace ciplan {
namespace {

bool is_glob(std::string_view pattern, GlobKind kind) {
  try {
    GlobList().add(pattern, kind);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// A block whose lines are not all globs stays one glob, so that its map still loads.
std::vector<std::string_view> globs_in_block(std::string_view text, GlobKind kind) {
  if (text.find('\n') == std::string_view::npos) return {text};
  std::vector<std::string_view> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty() && !trim(line).starts_with('#')) lines.push_back(trim(line));
  }
  const bool usable = std::ranges::all_of(lines, [&](std::string_view line) { return is_glob(line, kind); }) &&
                      !std::ranges::all_of(lines, [](std::string_view line) { return line.starts_with('!'); });
  return usable ? lines : std::vector{text};
}

// `@(a|b)` as `{a,b}`.
std::string with_braces_for_choices(std::string_view written, GlobKind kind) {
  std::string pattern(written);
  for (size_t open = pattern.rfind("@("); open != std::string::npos; open = pattern.rfind("@(", open)) {
    const size_t close = pattern.find(')', open);
    if (close == std::string::npos || (open > 0 && pattern[open - 1] == '\\')) break;
    const std::string choices = pattern.substr(open + 2, close - open - 2);
    if (choices.find('|') == std::string::npos || choices.find_first_of("(,") != std::string::npos) break;
    pattern.replace(open, close - open + 1, concat('{', replace_all(choices, "|", ","), '}'));
  }
  return pattern != written && is_glob(pattern, kind) ? pattern : std::string(written);
}

// Without what is escaped, in a set or between braces.
std::string bare_characters(std::string_view pattern) {
  std::string bare;
  size_t depth = 0;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char character = pattern[at];
    if (character == '{' || character == '[') ++depth;
    bare += depth == 0 && character != '\\' ? character : '_';
    if ((character == '}' || character == ']') && depth > 0) --depth;
    if (character == '\\') ++at;
  }
  return bare;
}

// Why the pattern is unlikely to match what its author meant.
std::optional<Problem> doubt_of(std::string_view pattern, GlobKind kind) {
  const std::string bare = bare_characters(pattern);
  const auto has = [&](std::string_view part) { return bare.find(part) != std::string::npos; };
  if (has("\n")) return Problem{"holds a line break", "write a list, with a glob to an item"};
  if (has("|") || std::ranges::any_of(std::array{"@(", "+(", "!(", "?(", "*("}, has))
    return Problem{"takes '(', '|' and ')' as plain characters",
                   R"(write {a,b} for a choice, or \( and \| to keep them)"};
  if (kind == GlobKind::text) return std::nullopt;
  const auto is_path_like = [](std::string_view word) { return word.find_first_of("/*.") != std::string_view::npos; };
  const std::string blank_separated = replace_all(bare, ",", " ");
  std::vector<std::string_view> words = split(blank_separated, ' ');
  std::erase(words, "");
  const bool is_list = words.size() > 1 && std::ranges::all_of(words, is_path_like);
  if (!is_list && !has(", ") && !bare.starts_with("- ") && !bare.starts_with('"') && !bare.starts_with('\''))
    return std::nullopt;
  return Problem{"is one glob, with its blanks, commas and quotes",
                 "write a list such as [a/, b/], or put a backslash before each to keep it"};
}

}  // namespace

void Reader::add_glob(GlobList& globs, std::string_view written, Place place, GlobKind kind) {
  const std::string pattern =
      written.size() > Glob::max_length ? std::string(written) : with_braces_for_choices(written, kind);
  try {
    globs.add(pattern, kind);
    glob_bytes_ += (pattern.starts_with('!') ? globs.excluded : globs.included).back().expanded_size();
    if (const auto doubt = doubt_of(pattern, kind))
      warn(place, concat("the glob ", in_quotes(written), ' ', doubt->message), doubt->hint);
  } catch (const Error& error) {
    report(place, error.problems()[0].message, error.problems()[0].hint);
  }
  if (glob_bytes_ > limits::expanded_bytes) {
    stop(place,
         concat("the braces of the map's globs expand past the limit of ", limits::expanded_bytes >> 20U, " MiB"),
         "use wildcards in place of some braces");
  }
}

GlobList Reader::globs(const Value& value, GlobKind kind) {
  GlobList globs;
  bool only_subtracts = true;
  for (const Value& item : list(value)) {
    const std::optional<std::string> written = text(item);
    only_subtracts = only_subtracts && written;
    for (const std::string_view pattern : written ? globs_in_block(*written, kind) : std::vector<std::string_view>()) {
      only_subtracts = only_subtracts && pattern.starts_with('!');
      add_glob(globs, pattern, item.place, kind);
    }
  }
  if (only_subtracts && !globs.excluded.empty()) {
    report(value.place, "a list of only '!' globs matches nothing",
           concat("add what to subtract from, such as \"", kind == GlobKind::path ? "**" : "*", '"'));
  }
  return globs;
}

}  // namespace ciplan
