#include "git/worktree/ignore_rules.h"

#include <fnmatch.h>

#include <optional>
#include <ranges>
#include <span>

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

// `**` takes any number of names. After a mismatch it is enough to let the latest one take one more.
bool segments_match(std::span<const std::string> segments, std::span<const std::string> names, int flags) {
  std::optional<size_t> after_stars;
  size_t resume_at = 0;
  size_t segment = 0;
  for (size_t name = 0; name < names.size();) {
    if (segment < segments.size() && segments[segment] == "**") {
      after_stars = ++segment;
      resume_at = name;
    } else if (segment < segments.size() && fnmatch(segments[segment].c_str(), names[name].c_str(), flags) == 0) {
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

std::vector<std::string> names_in(std::string_view path) {
  const std::vector<std::string_view> names = split(path, '/');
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
    file.patterns.push_back({names_in(concat(is_anchored ? "" : "**/", pattern)), is_negated, is_for_directories});
  }
}

bool IgnoreRules::ignores(std::string_view path, bool is_directory) const {
  const std::vector<std::string> names = names_in(path);
  for (const File& file : std::views::reverse(files_)) {
    for (const Pattern& pattern : std::views::reverse(file.patterns)) {
      if (pattern.is_for_directories && !is_directory) continue;
      if (segments_match(pattern.segments, std::span(names).subspan(file.depth), ignores_case_ ? FNM_CASEFOLD : 0))
        return !pattern.is_negated;
    }
  }
  return false;
}

}  // namespace ciplan::git
