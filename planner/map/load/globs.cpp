// Reads lists of globs, as people bring them from other tools: `@(a|b)`, `{a, b}`, or several paths in one string. Read
// as plain text these would match nothing, and work would be skipped in silence. So such a text keeps its plain
// meaning, since a file may have that name, and also gains the globs that were evidently meant, with a warning. Where
// no glob of ours means the same, `GlobReading` says whether to match too much or too little.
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

// A block whose lines are not all globs, as when braces span them, is left whole.
std::vector<std::string_view> globs_in_block(std::string_view text, GlobKind kind) {
  if (text.find('\n') == std::string_view::npos) return {text};
  std::vector<std::string_view> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty() && !trim(line).starts_with('#')) lines.push_back(trim(line));
  }
  const bool usable = std::ranges::all_of(lines, [&](std::string_view line) { return is_glob(line, kind); });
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

// With `_` in place of what is escaped, in a set or between braces.
std::string bare_characters(std::string_view pattern) {
  std::string bare(pattern.size(), '_');
  size_t depth = 0;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char character = pattern[at];
    if (character == '{' || character == '[') ++depth;
    if (depth == 0 && character != '\\') bare[at] = character;
    if ((character == '}' || character == ']') && depth > 0) --depth;
    if (character == '\\') ++at;
  }
  return bare;
}

// `{a, b}` as `{a,b}`.
std::string without_blanks_around_choices(std::string_view pattern) {
  std::string tight;
  size_t depth = 0;
  size_t start = 0;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char mark = pattern[at];
    if (mark == '\\') ++at;
    if (mark != '{' && (depth == 0 || (mark != ',' && mark != '}'))) continue;
    const std::string_view piece = pattern.substr(start, at - start);
    tight += concat(depth == 0 ? piece : trim(piece), mark);
    start = at + 1;
    if (mark == '{') ++depth;
    if (mark == '}') --depth;
  }
  return concat(tight, pattern.substr(start));
}

// The parts between those of the marks that stand bare and outside parentheses. Blank ones are left out.
std::vector<std::string_view> split_glob(std::string_view pattern, std::string_view marks) {
  const std::string bare = bare_characters(pattern);
  std::vector<std::string_view> parts;
  size_t depth = 0;
  size_t start = 0;
  for (size_t at = 0; at <= bare.size(); ++at) {
    if (at < bare.size() && bare[at] == '(') ++depth;
    if (at < bare.size() && bare[at] == ')' && depth > 0) --depth;
    if (at < bare.size() && (depth > 0 || marks.find(bare[at]) == std::string_view::npos)) continue;
    if (const std::string_view part = trim(pattern.substr(start, at - start)); !part.empty()) parts.push_back(part);
    start = at + 1;
  }
  return parts;
}

bool is_quoted(std::string_view text) {
  return text.size() > 2 && (text[0] == '"' || text[0] == '\'') && text.find(text[0], 1) == text.size() - 1;
}

// "My Documents/" is one path, and "a/ b/" is two.
std::vector<std::string_view> paths_in_line(std::string_view line) {
  if (is_quoted(line)) return {line};
  std::vector<std::string_view> words = split_glob(line, " ,");
  const auto is_path = [](std::string_view word) { return word.find_first_of("/*.\"'") != std::string_view::npos; };
  const std::string bare = bare_characters(line);
  if (std::ranges::all_of(words, is_path) || bare.find("/ ") != std::string::npos) return words;
  return bare.find(", ") != std::string::npos ? split_glob(line, ",") : std::vector{line};
}

// The globs that one text lists, without the dashes and quotes of YAML.
std::vector<std::string_view> listed_globs(std::string_view pattern, GlobKind kind) {
  std::vector<std::string_view> listed;
  for (std::string_view line : split_glob(pattern, "\n|")) {
    if (kind == GlobKind::text) {
      listed.push_back(line);
    } else if (!line.starts_with('#') || line == pattern) {
      if (line.starts_with("- ")) line = trim(line.substr(2));
      for (const std::string_view path : paths_in_line(line))
        listed.push_back(is_quoted(path) ? path.substr(1, path.size() - 2) : path);
    }
  }
  return listed;
}

// One group of an extended glob, such as `+(a|b)`, with braces. Nothing if no such glob is wide or narrow enough.
std::optional<std::string> group_as_braces(char mark, const std::string& choices, bool is_wide) {
  std::string once = concat('{', choices, '}');
  if (mark == '!') return is_wide && choices.find('/') == std::string::npos ? std::optional("*") : std::nullopt;
  if (is_wide && (mark == '+' || mark == '*'))
    once = choices.find('*') == std::string::npos ? concat(once, "{,*", once, '}') : "*";
  return mark == '?' || mark == '*' ? concat("{,", once, '}') : once;
}

std::optional<std::string> groups_as_braces(std::string_view pattern, bool is_wide) {
  struct Group {
    size_t start;
    char mark;  // '(' for none: then it is a group only if it has choices.
  };
  const std::string bare = bare_characters(pattern);
  std::vector<Group> open;
  std::string glob;
  for (size_t at = 0; at < bare.size() && glob.size() <= Glob::max_length; ++at) {
    const bool is_marked = bare[at + 1] == '(' && std::string_view("@?+*!").find(bare[at]) != std::string_view::npos;
    if (is_marked || bare[at] == '(') {
      open.push_back({glob.size(), bare[at]});
      if (is_marked) ++at;
    } else if (open.empty() || (bare[at] != '|' && bare[at] != ')')) {
      glob += concat(!open.empty() && bare[at] == ',' ? "\\" : "", pattern[at]);
    } else if (bare[at] == '|') {
      glob += ',';
      if (open.back().mark == '(') open.back().mark = '@';
    } else {
      const auto [start, mark] = open.back();
      open.pop_back();
      const std::string choices = glob.substr(start);
      const auto braces = mark == '(' ? concat('(', choices, ')') : group_as_braces(mark, choices, is_wide);
      if (!braces) return std::nullopt;
      glob.replace(start, choices.size(), *braces);
    }
  }
  if (!open.empty()) return bare.find('|') == std::string::npos ? std::optional(std::string(pattern)) : std::nullopt;
  return replace_all(glob, "\\,", ",") == pattern ? std::string(pattern) : glob;
}

// Nothing if it is to be read narrowly, and no glob says what it must match.
std::optional<std::string> evident_glob(std::string_view pattern, GlobKind kind, GlobReading reading) {
  // `!(a)` can be a group, or subtract one. Either way the list is to match as much, or as little, as it could.
  const bool subtracts = pattern.starts_with('!') && (reading == GlobReading::narrow || !pattern.starts_with("!("));
  const bool is_wide = reading == (subtracts ? GlobReading::narrow : GlobReading::wide);
  const std::string_view sign = subtracts ? "!" : "";
  pattern.remove_prefix(sign.size());
  const std::string marked = concat(subtracts && pattern.starts_with('(') && is_wide ? "@" : "", pattern);
  const std::optional<std::string> glob = groups_as_braces(marked, is_wide);
  if (glob && is_glob(*glob, kind)) return concat(sign, *glob);
  if (!is_wide) return std::nullopt;
  if (kind == GlobKind::text) return concat(sign, '*');
  const std::string_view fixed = pattern.substr(0, pattern.find_first_of("*?[{(\\"));
  const std::string below = concat(fixed.substr(0, fixed.rfind('/') + 1), "**");
  return concat(sign, is_glob(below, kind) ? below : "**");
}

}  // namespace

void Reader::add_glob(GlobList& globs, std::string_view written, Place place, GlobKind kind, GlobReading reading) {
  const auto add = [&](const std::string& pattern) {
    globs.add(pattern, kind);
    glob_bytes_ += (pattern.starts_with('!') ? globs.excluded : globs.included).back().expanded_size();
  };
  const std::string plain =
      written.size() > Glob::max_length ? std::string(written) : with_braces_for_choices(written, kind);
  try {
    add(plain);
    const std::string tight = without_blanks_around_choices(plain);
    std::vector<std::string> meant;
    for (const std::string_view listed : listed_globs(tight, kind)) {
      std::optional<std::string> glob = evident_glob(listed, kind, reading);
      if (!glob && reading == GlobReading::closest) {
        ++guessed_globs_;
        glob = evident_glob(listed, kind, GlobReading::wide);
      }
      if (glob) meant.push_back(std::move(*glob));
    }
    for (std::string& glob : meant) {
      if (glob != plain && glob_bytes_ <= limits::expanded_bytes) add(glob);
    }
    if (!trim(plain).empty() && meant != std::vector{tight}) {
      std::ranges::transform(meant, meant.begin(), in_quotes);
      warn(place,
           concat("the glob ", in_quotes(written), " is in a form that maps lack, and is read as ",
                  meant.empty() ? "plain text" : join_some(meant, 5)),
           "write a list, with {a,b} for a choice; a backslash keeps a character plain");
    }
  } catch (const Error& error) {
    report(place, error.problems()[0].message, error.problems()[0].hint);
  }
  if (glob_bytes_ > limits::expanded_bytes) {
    stop(place,
         concat("the braces of the map's globs expand past the limit of ", limits::expanded_bytes >> 20U, " MiB"),
         "use wildcards in place of some braces");
  }
}

GlobList Reader::globs(const Value& value, GlobKind kind, GlobReading reading) {
  GlobList globs;
  bool only_subtracts = true;
  for (const Value& item : list(value)) {
    const std::optional<std::string> written = text(item);
    only_subtracts = only_subtracts && written;
    for (const std::string_view pattern : written ? globs_in_block(*written, kind) : std::vector<std::string_view>()) {
      only_subtracts = only_subtracts && pattern.starts_with('!');
      add_glob(globs, pattern, item.place, kind, reading);
    }
  }
  if (only_subtracts && globs.empty() && !globs.excluded.empty()) {
    report(value.place, "a list of only '!' globs matches nothing",
           concat("add what to subtract from, such as \"", kind == GlobKind::path ? "**" : "*", '"'));
  }
  return globs;
}

}  // namespace ciplan
