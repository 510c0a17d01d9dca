#include "support/glob.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr std::string_view any_segments = "**";

[[noreturn]] void reject(std::string_view pattern, std::string_view fault, std::string hint) {
  throw Error(Exit::bad_input, concat("the glob ", in_quotes(pattern), ' ', fault), std::move(hint));
}

// The position of the `]` that closes the set opened at `open`.
size_t set_end(std::string_view pattern, size_t open) {
  size_t at = open + 1;
  if (at < pattern.size() && (pattern[at] == '!' || pattern[at] == '^')) ++at;
  for (const size_t first = at; at < pattern.size() && pattern[at] != '/'; ++at) {
    if (pattern[at] == '\\') {
      ++at;
    } else if (pattern[at] == ']' && at != first) {
      return at;
    }
  }
  return npos;
}

// The position after the escape, set or character at `at`.
size_t token_end(std::string_view pattern, size_t at) {
  if (pattern[at] == '\\') return std::min(at + 2, pattern.size());
  if (pattern[at] != '[') return at + 1;
  const size_t close = set_end(pattern, at);
  return close == npos ? at + 1 : close + 1;
}

void check_syntax(std::string_view pattern) {
  size_t depth = 0;
  for (size_t at = 0; at < pattern.size(); at = token_end(pattern, at)) {
    if (pattern[at] == '\\') {
      const auto next = static_cast<uint8_t>(at + 1 < pattern.size() ? pattern[at + 1] : '/');
      if (next == '/' || std::isalnum(next) != 0) {
        reject(pattern, "has a backslash that escapes nothing", "separate directories with '/'");
      }
    }
    if (pattern[at] == '[' && set_end(pattern, at) == npos) {
      reject(pattern, "has a '[' that is not closed", "close it, or write '\\[' for the character");
    }
    if (pattern[at] == '{' && ++depth > 16) reject(pattern, "nests braces past the limit of 16", "use a list of globs");
    if (pattern[at] == '}' && depth-- == 0) {
      reject(pattern, "has a '}' that closes nothing", "write '\\}' for the character");
    }
  }
  if (depth != 0) reject(pattern, "has a '{' that is not closed", "close it, or write '\\{' for the character");
}

// Expands from `at` to the end of the pattern, or of one choice of the enclosing braces.
std::vector<std::string> expand_braces(std::string_view pattern, size_t& at, bool nested) {
  std::vector<std::string> results = {""};
  while (at < pattern.size() && (!nested || (pattern[at] != ',' && pattern[at] != '}'))) {
    if (pattern[at] != '{') {
      const size_t end = token_end(pattern, at);
      for (std::string& result : results) result += pattern.substr(at, end - at);
      at = end;
      continue;
    }
    std::vector<std::string> longer;
    while (pattern[at] != '}') {
      for (const std::string& choice : expand_braces(pattern, ++at, true)) {
        if (longer.size() + results.size() > Glob::max_alternatives) {
          reject(pattern, concat("expands past the limit of ", Glob::max_alternatives, " alternatives"),
                 "use wildcards in place of some braces");
        }
        for (const std::string& result : results) longer.push_back(result + choice);
      }
    }
    ++at;
    results = std::move(longer);
  }
  return results;
}

std::vector<std::string> path_segments(std::string_view pattern, std::string_view expanded) {
  std::vector<std::string> segments;
  for (const std::string_view segment : split(expanded, '/')) {
    if (segment == "..") reject(pattern, "has '..'", "write it from the top of the repository");
    for (size_t at = 0; segment != any_segments && at < segment.size(); at = token_end(segment, at)) {
      if (segment.substr(at).starts_with(any_segments)) {
        reject(pattern, "has '**' inside a name", "give it a segment of its own, as in '**/*.md'");
      }
    }
    if (!segment.empty() && segment != ".") segments.emplace_back(segment);
  }
  if (expanded.ends_with('/') || (segments.empty() && !expanded.empty())) segments.emplace_back(any_segments);
  // `dir/**` is what lies below dir, not a file of that name.
  if (!segments.empty() && segments.back() == any_segments) segments.emplace_back("*");
  const auto both_any = [](const std::string& a, const std::string& b) { return a == any_segments && a == b; };
  segments.erase(std::ranges::unique(segments, both_any).begin(), segments.end());
  return segments;
}

std::string literal_prefix(std::string_view pattern) {
  std::string prefix;
  for (size_t at = 0; at < pattern.size() && std::string_view("*?[").find(pattern[at]) == npos; ++at) {
    if (pattern[at] == '\\' && at + 1 < pattern.size()) ++at;
    prefix += pattern[at];
  }
  return prefix;
}

std::string longest_literal(std::span<const std::string> segments) {
  std::string_view longest;
  for (const std::string_view segment : segments) {
    size_t start = 0;
    for (size_t at = 0; at < segment.size(); at = token_end(segment, at)) {
      if (std::string_view("*?[\\").find(segment[at]) != npos) {
        start = token_end(segment, at);
      } else if (at + 1 - start > longest.size()) {
        longest = segment.substr(start, at + 1 - start);
      }
    }
  }
  return std::string(longest);
}

std::string_view first_character(std::string_view text) {
  return text.substr(0, std::max<size_t>(1, utf8_length(text)));
}

// UTF-8 sorts as its code points do, so ranges compare bytes.
bool set_holds(std::string_view set, std::string_view character) {
  const bool negated = set[0] == '!' || set[0] == '^';
  if (negated) set.remove_prefix(1);
  const auto take = [&] {
    if (set.size() > 1 && set[0] == '\\') set.remove_prefix(1);
    const std::string_view taken = first_character(set);
    set.remove_prefix(taken.size());
    return taken;
  };
  while (!set.empty()) {
    const std::string_view low = take();
    const bool range = set.size() > 1 && set[0] == '-';
    if (range) set.remove_prefix(1);
    const std::string_view high = range ? take() : low;
    if (low <= character && character <= high) return !negated;
  }
  return negated;
}

// How many bytes at the start of the text the token takes; 0 if it does not match.
size_t match_token(std::string_view token, std::string_view text) {
  if (token[0] == '?') return first_character(text).size();
  if (token.size() <= 2) return token.back() == text[0] ? 1 : 0;
  const std::string_view character = first_character(text);
  return set_holds(token.substr(1, token.size() - 2), character) ? character.size() : 0;
}

// Only the latest star is ever retried: it can absorb whatever an earlier one could.
bool match_name(std::string_view pattern, std::string_view name) {
  size_t at = 0;
  size_t after_star = npos;
  std::string_view retry;
  while (!name.empty()) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      if (at == pattern.size()) return true;
      retry = name;
      continue;
    }
    const size_t end = at < pattern.size() ? token_end(pattern, at) : at;
    if (const size_t taken = end == at ? 0 : match_token(pattern.substr(at, end - at), name); taken != 0) {
      at = end;
      name.remove_prefix(taken);
      continue;
    }
    if (after_star == npos) return false;
    retry.remove_prefix(first_character(retry).size());
    name = retry;
    at = after_star;
  }
  return pattern.find_first_not_of('*', at) == npos;
}

std::string_view first_name(std::string_view path) { return path.substr(0, path.find('/')); }

std::string_view after_first_name(std::string_view path) {
  return path.substr(std::min(path.size(), first_name(path).size() + 1));
}

// The same method as in `match_name`, with segments for characters.
bool match_path(std::span<const std::string> segments, std::string_view path) {
  size_t at = 0;
  size_t after_star = npos;
  std::string_view retry;
  while (!path.empty()) {
    if (at < segments.size() && segments[at] == any_segments) {
      after_star = ++at;
      retry = path;
    } else if (at < segments.size() && match_name(segments[at], first_name(path))) {
      ++at;
      path = after_first_name(path);
    } else if (after_star == npos) {
      return false;
    } else {
      path = retry = after_first_name(retry);
      at = after_star;
    }
  }
  return at == segments.size() || (at + 1 == segments.size() && segments[at] == any_segments);
}

}  // namespace

Glob::Glob(std::string_view pattern, GlobKind kind) : pattern_(pattern), kind_(kind) {
  if (pattern.size() > max_length) {
    reject(pattern, concat("is longer than the limit of ", max_length, " bytes"), "use a list of globs");
  }
  if (pattern.empty() && kind == GlobKind::path) reject(pattern, "is empty", "write '**' for every path");
  check_syntax(pattern);
  size_t at = 0;
  std::vector<Alternative> alternatives;
  for (std::string& expanded : expand_braces(pattern, at, false)) {
    auto segments = kind == GlobKind::path ? path_segments(pattern, expanded) : std::vector{std::move(expanded)};
    std::string prefix = literal_prefix(join(segments, "/"));
    const auto fixed = kind == GlobKind::path ? static_cast<size_t>(std::ranges::count(prefix, '/')) : 0;
    std::string infix = longest_literal(std::span(segments).subspan(std::min(fixed, segments.size())));
    const size_t infix_from = fixed == 0 ? 0 : prefix.rfind('/');
    alternatives.push_back({std::move(segments), std::move(prefix), std::move(infix), infix_from});
  }
  alternatives_ = std::make_shared<const std::vector<Alternative>>(std::move(alternatives));
}

bool Glob::matches(std::string_view text) const {
  return std::ranges::any_of(*alternatives_, [&](const Alternative& alternative) {
    if (!text.starts_with(alternative.prefix) || text.find(alternative.infix, alternative.infix_from) == npos)
      return false;
    if (kind_ == GlobKind::text) return match_name(alternative.segments[0], text);
    return !text.empty() && match_path(alternative.segments, text);
  });
}

bool Glob::covers(std::string_view directory) const {
  return std::ranges::any_of(*alternatives_, [&](const Alternative& alternative) {
    const std::span segments = alternative.segments;
    const size_t count = segments.size();
    return count >= 2 && segments[count - 1] == "*" && segments[count - 2] == any_segments &&
           match_path(segments.first(count - 1), directory);
  });
}

bool Glob::may_match_below(std::string_view directory) const {
  return std::ranges::any_of(*alternatives_, [&](const Alternative& alternative) {
    std::string_view rest = directory;
    for (const std::string& segment : alternative.segments) {
      if (rest.empty() || segment == any_segments) return true;
      if (!match_name(segment, first_name(rest))) return false;
      rest = after_first_name(rest);
    }
    return false;
  });
}

std::vector<std::string_view> Glob::fixed_directories() const {
  std::vector<std::string_view> directories;
  directories.reserve(alternatives_->size());
  for (const Alternative& alternative : *alternatives_) directories.push_back(parent_directory(alternative.prefix));
  return directories;
}

size_t Glob::expanded_size() const {
  size_t size = 0;
  for (const Alternative& alternative : *alternatives_) {
    size += sizeof(alternative) + alternative.prefix.size() + alternative.infix.size();
    for (const std::string& segment : alternative.segments) size += sizeof(std::string) + segment.size();
  }
  return size;
}

void GlobList::add(std::string_view pattern, GlobKind kind) {
  if (pattern.starts_with('!')) {
    excluded.emplace_back(pattern.substr(1), kind);
  } else {
    included.emplace_back(pattern, kind);
  }
}

bool GlobList::matches(std::string_view text) const {
  const auto matching = [&](const Glob& glob) { return glob.matches(text); };
  return std::ranges::any_of(included, matching) && std::ranges::none_of(excluded, matching);
}

bool GlobList::covers(std::string_view directory) const {
  return std::ranges::any_of(included, [&](const Glob& glob) { return glob.covers(directory); }) &&
         std::ranges::none_of(excluded, [&](const Glob& glob) { return glob.may_match_below(directory); });
}

bool GlobList::may_match_below(std::string_view directory) const {
  return std::ranges::any_of(included, [&](const Glob& glob) { return glob.may_match_below(directory); }) &&
         std::ranges::none_of(excluded, [&](const Glob& glob) { return glob.covers(directory); });
}

bool GlobList::names(std::string_view directory) const {
  return std::ranges::any_of(included, [&](const Glob& glob) {
    return std::ranges::any_of(glob.fixed_directories(),
                               [&](std::string_view fixed) { return is_within(fixed, directory); });
  });
}

bool matches_wildcards(std::string_view pattern, std::string_view name) { return match_name(pattern, name); }

std::string escape_glob(std::string_view literal) {
  std::string out;
  for (const char character : literal) {
    if (std::string_view("\\*?[]{},!").find(character) != npos) out += '\\';
    out += character;
  }
  return out;
}

}  // namespace ciplan
